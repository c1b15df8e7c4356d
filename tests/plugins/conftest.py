import pytest

from tests.plugins.installing import with_hearts


@pytest.fixture
def env(tmp_path_factory):
    return with_hearts(tmp_path_factory)
