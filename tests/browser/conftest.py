import os

import pytest

from tests.browser.lab import CHROMIUM, open_lab


@pytest.fixture(scope="session", autouse=True)
def _chromium():
    if CHROMIUM is None:
        refuse = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        refuse("the browser tests need chromium on PATH")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("home"), has_touch=True) as lab:
        yield lab
