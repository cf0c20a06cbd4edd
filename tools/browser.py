"""Make sure that the tests have a browser: ``python -m tools.browser``."""

import os
import platform
import shutil
import subprocess
import sys


def on_path() -> str | None:
    """The Chromium or Chrome that is installed, if one is. Otherwise the tests use Playwright's own."""
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


def install() -> None:
    """As root on Debian, install its Chromium. Anywhere else, Playwright's, which needs no rights."""
    if on_path():
        return
    if shutil.which("apt-get") and os.geteuid() == 0 and platform.freedesktop_os_release()["ID"] == "debian":
        quietly = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        for words in (["update"], ["install", "--yes", "--no-install-recommends", "chromium"]):
            subprocess.run(["apt-get", "-qq", *words], check=True, env=quietly)
    else:
        subprocess.run(
            [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"], check=True
        )


if __name__ == "__main__":
    install()
