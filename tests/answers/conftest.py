import pytest

from blackgram import Database
from support.models import trained_folder


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """Trained on author-0 to author-5 of `styled_corpus()`."""
    return trained_folder(tmp_path_factory.mktemp("answers"), steps=5)


@pytest.fixture
def db(tmp_path, monkeypatch):
    """A database that does not exist yet, in the working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BLACKGRAM_DB", raising=False)
    return Database()
