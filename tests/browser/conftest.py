import pytest

from tests.browser.lab import CHROMIUM, open_lab


@pytest.fixture(scope="session", autouse=True)
def _chromium():
    assert CHROMIUM, "the browser tests need chromium on PATH"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("home"), has_touch=True) as lab:
        yield lab
