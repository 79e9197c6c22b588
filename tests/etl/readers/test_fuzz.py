"""The first rounds of benchmarks/fuzz.py."""

import runpy
from itertools import takewhile
from pathlib import Path

ROUNDS = 12


def test_damaged_files_give_rows_or_a_clear_error(tmp_path):
    cases = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks/fuzz.py"))["cases"]
    for number, path, options, result in takewhile(lambda c: c[0] <= ROUNDS, cases(0, tmp_path)):
        assert result in (("read", "refused") if number else ("read",)), (number, path, options)
