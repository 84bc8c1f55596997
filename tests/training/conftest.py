from importlib.util import find_spec

import pytest


@pytest.fixture(scope="session")
def torch(missing):
    return __import__("torch") if find_spec("torch") else missing("torch")
