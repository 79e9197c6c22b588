"""The built wheel holds everything, and runs outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from support.corpora import generated

ROOT = Path(__file__).parents[1]
NOT_SHIPPED = ("tests", "benchmarks", "docs", "build", "dist", "__pycache__", "*.egg-info", ".*")
USERS_FILES = ("*.duckdb*", "*.models", "*.parquet")


def test_the_wheel_holds_every_file_and_runs_the_main_job_without_torch(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(*NOT_SHIPPED, *USERS_FILES))
    packages = [path.parent for path in source.glob("*/__init__.py")]
    files = [*source.glob("*.py"), *(path for one in packages for path in one.rglob("*.*"))]
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run([*build, source], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert len(files) > 100
    assert [
        one for one in files if not (site / "blackgram" / one.relative_to(source)).exists()
    ] == []

    generated().write_csv(tmp_path / "posts.csv")
    script = (
        "import atexit, sys, blackgram.cli as cli; "
        "atexit.register(lambda: print(cli.__file__, *sys.modules, sep='\\n')); "
        "cli.main(['run', 'posts.csv', '--out', 'out.csv'])"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site), "BLACKGRAM_DB": "db.duckdb"},
        capture_output=True,
        text=True,
    )
    printed = done.stdout.splitlines()
    assert done.returncode == 0 and str(site / "blackgram" / "cli.py") in printed, done.stderr
    assert "spacy" in printed and "torch" not in printed
    assert (tmp_path / "out.csv").exists()
