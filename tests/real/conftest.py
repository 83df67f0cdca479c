from contextlib import closing

import pytest

from tests.real.lab import Lab


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "lab" in item.fixturenames:
            item.add_marker(pytest.mark.real)


@pytest.fixture
def lab():
    with closing(Lab()) as lab:
        yield lab
