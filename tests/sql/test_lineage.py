from blackgram.sql.lineage import in_order, lineage


def test_a_file_runs_after_those_that_make_what_it_reads():
    steps = ["counts", "weights", "candidates"]
    assert in_order("filter/weigh") == [f"filter/weigh/{step}" for step in steps]


def test_a_files_own_ctes_are_not_among_its_inputs():
    found = lineage("filter/rank/ranks")
    assert (found.makes, found.reads) == ({"ranks"}, {"strongest", "candidates"})
