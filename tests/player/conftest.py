import pytest


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SLACKJACK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
