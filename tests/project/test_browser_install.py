"""How `make test` gets a browser, on a PATH that holds only stand-ins."""

import os
import platform
import sys

import pytest

from tools import browser

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are shell scripts")


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Makes a system's programs, which all end with ``status``, and returns the file of their calls."""

    def make(system, user, programs, status=0):
        (calls := tmp_path / "calls").touch()
        for name in ["python", *programs]:
            script = f'#!/bin/sh\necho {name} "$@" >> "{calls}"\nexit {status}\n'
            (tmp_path / name).write_text(script, encoding="utf-8")
            (tmp_path / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
        monkeypatch.setattr(os, "geteuid", lambda: user)
        monkeypatch.setattr(platform, "freedesktop_os_release", lambda: {"ID": system})
        return calls

    return make


@pytest.mark.parametrize(
    ("system", "user", "programs", "expected"),
    [
        ("debian", 0, ["apt-get", "chromium"], ""),
        (
            "debian",
            0,
            ["apt-get"],
            "apt-get -qq update apt-get -qq install --yes --no-install-recommends chromium",
        ),
        ("debian", 1000, ["apt-get"], "python -m playwright install --only-shell chromium"),
        ("ubuntu", 0, ["apt-get"], "python -m playwright install --with-deps --only-shell chromium"),
        ("fedora", 0, [], "python -m playwright install --only-shell chromium"),
    ],
)
def test_each_system_gets_a_browser_in_its_own_way(machine, system, user, programs, expected):
    calls = machine(system, user, programs)
    browser.install()
    assert calls.read_text(encoding="utf-8").split() == expected.split()


def test_a_failure_says_what_to_do(machine):
    machine("debian", 0, ["apt-get"], status=100)
    with pytest.raises(SystemExit, match="install --yes.*failed: install Chromium or Chrome yourself"):
        browser.install()
