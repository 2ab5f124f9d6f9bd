import os

import pytest

# The tests run side by side, and their matrices are small.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
