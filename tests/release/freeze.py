"""Freeze the installed code as a release, which the tests here then hold every later commit to.

    PYTHONPATH=tests .venv/bin/python -m release.freeze COMMIT

Run it once, at the release's commit. The new folder tests/release/COMMIT is never edited.
"""

import json
import re
import sys
import tarfile
import tempfile
from pathlib import Path

import duckdb
from release import observations, recipe, surface

import blackgram
from blackgram import Database


def build(home):
    """Write the files that a user of this release would have."""
    db = Database(home / recipe.DATABASE)
    recipe.ingest_and_filter(db)
    for name, settings in recipe.MODELS.items():
        db.train(name, **settings)
    db.evaluate("sna", corpus="unseen")
    db.experiment("unseen", **recipe.EXPERIMENT)
    db.prepare(home / recipe.PREPARED)
    recipe.clean_and_measure(db)


def observe(home, scratch):
    models = (*recipe.MODELS, *recipe.BASELINES)
    return {
        "views": observations.views(home),
        "exports": observations.exports(home, scratch),
        "applied": observations.applied(home, scratch),
        "clean exports": observations.exports(home, scratch, "clean"),
        "clean applied": observations.applied(home, scratch, "clean"),
        "vectors": {model: observations.vectors(home, model) for model in models},
    }


def refuse_local_paths(home):
    contents = {path: path.read_bytes() for path in _files(home)}
    # DuckDB compresses strings, so its tables are read as well as its bytes.
    with duckdb.connect(home / recipe.DATABASE, read_only=True) as connection:
        listed = connection.sql("select schema_name || '.' || table_name from duckdb_tables()")
        for (table,) in listed.fetchall():
            contents[table] = repr(connection.sql(f"from {table}").fetchall()).encode()
    local = (home.parent, Path.cwd(), Path(blackgram.__file__).parent, Path(sys.prefix))
    for name, content in contents.items():
        if found := [str(path) for path in local if bytes(path) in content]:
            sys.exit(f"{name} holds the path {found[0]}.")


def pack(home, target):
    def anonymous(entry):
        return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, mode=0o644, deep=False)

    with tarfile.open(target, "w:xz", preset=9) as archive:
        for path in _files(home):
            archive.add(path, path.relative_to(home), filter=anonymous)


def _files(home):
    return sorted(path for path in home.rglob("*") if path.is_file())


def as_readable(value):
    """JSON with each list of names on one line."""
    text = json.dumps(value, indent=1, ensure_ascii=False)
    return re.sub(r"\[\n[^]]*]", lambda found: json.dumps(json.loads(found[0])), text) + "\n"


def freeze(folder):
    if folder.exists():
        sys.exit(f"{folder.name} is frozen already.")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        home = scratch / "home"
        home.mkdir()
        build(home)
        (home / "expected.json").write_text(json.dumps(observe(home, scratch)))
        public = {
            "commands": surface.commands(),
            "names": surface.names(),
            "methods": surface.methods(),
            "results": surface.documented(surface.results()),
            "tables": surface.tables(Database(home / recipe.DATABASE)),
        }
        refuse_local_paths(home)
        folder.mkdir()
        pack(home, folder / "files.tar.xz")
        (folder / "surface.json").write_text(as_readable(public), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    freeze(Path(__file__).resolve().parent / sys.argv[1])
