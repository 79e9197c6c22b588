import pytest

from blackgram.sql.lineage import lineage
from blackgram.sql.order import in_order


def test_a_file_runs_after_those_that_make_what_it_reads():
    steps = ["counts", "weights", "candidates"]
    assert in_order("filter/weigh") == tuple(f"filter/weigh/{step}" for step in steps)


@pytest.mark.parametrize("folder", ["views", "filter/weigh", "filter/rank", "runs/verdicts"])
def test_the_order_agrees_with_what_sqlglot_finds(folder):
    names = in_order(folder)
    for place, name in enumerate(names):
        assert [one for one in names[place + 1 :] if lineage(one).makes & lineage(name).reads] == []


def test_a_files_own_ctes_are_not_among_its_inputs():
    found = lineage("filter/rank/ranks")
    assert (found.makes, found.reads) == ({"ranks"}, {"strongest", "candidates"})
