import time

import pytest


@pytest.fixture(autouse=True, scope="module")
def local_zone():
    """Local time is UTC, unless a test moves it."""
    with pytest.MonkeyPatch.context() as patch:

        def move(zone):
            patch.setenv("TZ", zone)
            time.tzset()

        move("UTC")
        yield move
    time.tzset()
