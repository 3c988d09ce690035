import pytest
from index.library import Library


@pytest.fixture
def library(index_name, es, tmp_path):
    """Nothing is indexed yet."""
    return Library(index_name, es, tmp_path)
