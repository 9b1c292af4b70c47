import os
from pathlib import Path

import pytest

SHARED_DATA = Path(os.environ.get("NEWSFACE_TEST_DATA", Path(__file__).parents[2] / "shared/data"))


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("real test material is not ours to publish; set NEWSFACE_TEST_DATA to use it")
    return SHARED_DATA
