import gc
import shutil
from dataclasses import replace
from unittest import mock

import pytest

from blackgram import Database
from blackgram.settings.encoders import ENCODERS
from support.models import QUICK, styled_corpus, trained_folder, write_tiny_transformer


@pytest.fixture(autouse=True, scope="module")
def _libraries_are_no_garbage():
    """Each full collection would otherwise walk a million objects of torch, spaCy and the rest."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture(scope="session")
def _stored_once(tmp_path_factory):
    database = Database(tmp_path_factory.mktemp("stored") / "test.duckdb", threads=1)
    database.ingest(styled_corpus())
    for name in ("new-1", "new-2"):
        database.ingest(styled_corpus(4, 10, prefix=name), corpus=name)
    database.filter(name="base", selector="tfidf")
    return database.path


@pytest.fixture
def db(_stored_once, tmp_path):
    """A filtered reference corpus, and the unseen corpora new-1 and new-2."""
    return Database(shutil.copy(_stored_once, tmp_path), threads=1)


@pytest.fixture(scope="session")
def _trained_once(_stored_once, tmp_path_factory):
    database = Database(shutil.copy(_stored_once, tmp_path_factory.mktemp("trained")), threads=1)
    database.train("m", **QUICK)
    return database.path


@pytest.fixture
def trained_db(_trained_once, tmp_path):
    """`db`, with a model named m that was trained with QUICK."""
    shutil.copytree(_trained_once.parent, tmp_path, dirs_exist_ok=True)
    return Database(tmp_path / _trained_once.name, threads=1)


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    """A function from an encoder's name to a model's folder, trained on first use."""
    parent = tmp_path_factory.mktemp("models")

    def folder(encoder):
        if (parent / encoder).exists():
            return parent / encoder
        if encoder == "style-plus":
            pretrained = write_tiny_transformer(parent / "frozen", 128)
            choice = replace(ENCODERS[encoder], pretrained=str(pretrained))
            with mock.patch.dict(ENCODERS, {encoder: choice}):
                trained = trained_folder(parent, encoder, name=encoder, steps=10)
            shutil.rmtree(pretrained)
            return trained
        if encoder != "transformer":
            return trained_folder(parent, encoder, name=encoder, steps=40)
        pretrained = write_tiny_transformer(parent / "pretrained")
        trained = trained_folder(parent, pretrained, name=encoder, steps=80, learning_rate=0.005)
        shutil.rmtree(pretrained)  # the model must not need it
        return trained

    return folder
