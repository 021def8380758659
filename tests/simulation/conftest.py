import pytest

from tests.simulation.services import keep_in_memory


@pytest.fixture(autouse=True)
def tables_in_memory(monkeypatch):
    keep_in_memory(monkeypatch)
