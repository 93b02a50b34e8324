import pytest

from tabletop_rules._speed.accelerator import STATUS


@pytest.fixture(scope="session")
def accelerator():
    """For a test that is about the accelerator alone."""
    assert "does not fit" not in STATUS
    if STATUS.startswith("pure"):
        pytest.skip(STATUS)
