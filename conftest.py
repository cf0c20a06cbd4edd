"""Tests use a cache of their own, and those that need the published corpora skip without them."""

import os
from importlib.util import find_spec

import pytest
from hypothesis import settings

HAVE_ARCHIVES = bool(os.environ.get("CONVSUM_ARCHIVES"))

collect_ignore = [] if find_spec("transformers") else ["convsum_lib/summarizer/fine_tuning.py"]

CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONVSUM_CACHE", os.environ.get("CONVSUM_TEST_CACHE", str(shared / "cache")))
        if not HAVE_ARCHIVES:  # with this set, nothing is downloaded
            patch.setenv("CONVSUM_ARCHIVES", str(tmp_path_factory.mktemp("no-archives")))
        yield


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. Playwright's event loop is in the way of other tests', so it ends with a module."""
    from playwright.sync_api import sync_playwright

    from tools.browser import on_path

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=on_path(), args=CHROMIUM_FLAGS)


def pytest_runtest_setup(item):
    if item.get_closest_marker("corpora") and not HAVE_ARCHIVES:
        pytest.skip("needs the published corpora: set CONVSUM_ARCHIVES to the folder of their archives")
