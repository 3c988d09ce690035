"""What the tests of every area share."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def unavailable(reason):
    """Skip for want of something outside the repository. CI must have everything, so there it fails."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)
