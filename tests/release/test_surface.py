"""Nothing that a release showed its users is lost."""

from release import surface
from release.compare import assert_kept


def as_sets(value):
    """Lists of names become keys, which `assert_kept` lets grow."""
    if isinstance(value, dict):
        return {key: as_sets(one) for key, one in value.items()}
    return dict.fromkeys(value) if isinstance(value, list) else value


def assert_still_callable(released, today):
    """All that was accepted still is, and nothing more is required."""
    accepted = {name: one | {"required": []} for name, one in released.items()}
    assert_kept(as_sets(accepted), as_sets(today))
    newly_required = [
        f"{name}: {needed}"
        for name, one in released.items()
        for needed in today[name]["required"]
        if needed not in one["required"]
    ]
    assert newly_required == []


def test_commands_keep_their_flags_arguments_and_choices(public):
    today = surface.commands()
    for name in ("filter", "run"):  # it takes a number or a word, and checks which itself
        assert today[name]["takes"]["--ratio"] == "text"
        today[name]["takes"]["--ratio"] = public["commands"][name]["takes"]["--ratio"]
    for name in ("embed", "verify"):  # one list of words takes the place of each argument
        assert today[name]["takes"]["argument 1"] == "text..."
        released = public["commands"][name]["takes"]
        today[name]["takes"] |= {key: one for key, one in released.items() if "argument" in key}
    assert_still_callable(public["commands"], today)


def test_the_package_keeps_its_names(public):
    assert_kept(as_sets(public["names"]), as_sets(surface.names()))


def test_methods_keep_their_keywords_and_positional_order(public):
    today = surface.methods()
    assert_still_callable(public["methods"], today)
    for name, released in public["methods"].items():
        order = released["positional"]
        assert today[name]["positional"][: len(order)] == order, name


def test_results_keep_their_documented_fields(public):
    assert_kept(as_sets(public["results"]), as_sets(surface.results()))


def test_a_new_database_has_every_view_and_macro(public, afresh):
    assert_kept(public["tables"], surface.tables(afresh))
