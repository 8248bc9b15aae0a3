"""Real servers and browsers that a test needs: it skips without one, except where all must be there."""

import os

import pytest


def need(found, reason):
    """Return `found`. If it is empty, skip the test, or fail it when $SMARTSPIDER_TEST_ALL is set, as .ci/run does."""
    if found:
        return found
    if os.environ.get("SMARTSPIDER_TEST_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)
