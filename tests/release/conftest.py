"""Every test runs for each frozen release: each folder here that has a surface.json."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest
from release import recipe

from blackgram import Database

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))
assert RELEASES, "with no release, every test would be skipped"


@pytest.fixture(scope="session", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def public(release):
    return json.loads((release / "surface.json").read_bytes())


@pytest.fixture(scope="session")
def home(release, tmp_path_factory):
    """The release's files. Tests share them, so only an upgrade may change them."""
    return unpacked(release, tmp_path_factory.mktemp(release.name))


def unpacked(release, folder):
    with tarfile.open(release / "files.tar.xz", "r:xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="session")
def expected(home):
    return json.loads((home / "expected.json").read_bytes())


@pytest.fixture
def own_home(home, tmp_path):
    """A copy to write to."""
    return shutil.copytree(home, tmp_path / "home")


@pytest.fixture(scope="session")
def afresh(tmp_path_factory, expected):
    """The frozen corpus, ingested and filtered by today's code."""
    db = Database(tmp_path_factory.mktemp("afresh") / recipe.DATABASE)
    has_new_rules = "sentence_rules" in expected["views"]["corpora"]["columns"]
    recipe.ingest_and_filter(db, sentence_rules=1 + has_new_rules)
    return db
