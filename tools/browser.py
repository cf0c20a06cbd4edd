"""Make sure that the tests have a browser: ``python -m tools.browser``."""

import os
import platform
import shutil
import subprocess
import sys


def on_path() -> str | None:
    """The Chromium or Chrome that is installed, if one is. Otherwise the tests use Playwright's own."""
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


def installation() -> list[str]:
    """As root on Debian, the command for its Chromium. Anywhere else, Playwright's, which needs no rights."""
    may_use_apt = shutil.which("apt-get") and os.geteuid() == 0
    if may_use_apt and platform.freedesktop_os_release()["ID"] == "debian":
        return ["apt-get", "-qq", "install", "--yes", "--no-install-recommends", "chromium"]
    libraries = ["--with-deps"] if may_use_apt else []  # a bare container has none of a browser's
    return [sys.executable, "-m", "playwright", "install", *libraries, "--only-shell", "chromium"]


def install() -> None:
    """Install a browser unless there is one."""
    if on_path():
        return
    command = installation()
    if command[0] == "apt-get":
        subprocess.run(["apt-get", "-qq", "update"])  # one broken source is no reason to stop
    if subprocess.run(command, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}).returncode:
        sys.exit(
            f"`{' '.join(command)}` failed: install Chromium or Chrome yourself, and put it on your PATH"
        )


if __name__ == "__main__":
    install()
