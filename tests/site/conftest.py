import pytest

from sites import Site, stock_shop


@pytest.fixture
def elsewhere():
    with Site() as site:
        yield site


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def shop(site, elsewhere):
    stock_shop(site, elsewhere)
    return site
