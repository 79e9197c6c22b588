"""What today's values lack of a release's. Keys and columns may be added, anywhere."""

import math
from itertools import islice


def assert_kept(released, today, tolerance=1e-9, *, more_rows=False):
    lost = list(islice(_losses(released, today, "", (tolerance, more_rows)), 10))
    assert not lost, "\n".join(lost)


def _losses(released, today, where, rules):
    if type(released) is not type(today):
        yield f"{where}: {released!r:.200} became {today!r:.200}"
    elif isinstance(released, dict) and released.keys() == {"columns", "rows"}:
        yield from _table_losses(released, today, where, rules)
    elif isinstance(released, dict):
        for key, value in released.items():
            if key in today:
                yield from _losses(value, today[key], f"{where}/{key}", rules)
            else:
                yield f"{where}/{key} is gone"
    elif isinstance(released, list):
        if len(released) != len(today):
            yield f"{where}: {len(released)} items became {len(today)}"
        for at, pair in enumerate(zip(released, today, strict=False)):
            yield from _losses(*pair, f"{where}[{at}]", rules)
    elif released != today and not (isinstance(today, float) and _close(released, today, rules[0])):
        yield f"{where}: {released!r:.200} became {today!r:.200}"


def _close(one, other, tolerance):
    both_nan = math.isnan(one) and math.isnan(other)
    return both_nan or math.isclose(one, other, rel_tol=tolerance, abs_tol=tolerance)


def _table_losses(released, today, where, rules):
    """Rows are matched by their exact cells, whatever their order."""
    if lost := list(_losses(released["columns"], today["columns"], where, rules)):
        yield from lost
        return
    _, more_rows = rules
    names = list(released["columns"])
    before, after = _by_exact_cells(released, names), _by_exact_cells(today, names)
    for key, rows in before.items():
        if key not in after:
            yield f"{where}: the row {key} is gone"
        elif rows != after[key]:
            yield from _losses(rows, after[key], f"{where} {key}", rules)
    if not more_rows:
        yield from (f"{where}: the row {key} is new" for key in after.keys() - before.keys())


def _by_exact_cells(table, names):
    places = {name: list(table["columns"]).index(name) for name in names}
    groups = {}
    for cells in table["rows"]:
        row = {name: cells[at] for name, at in places.items()}
        key = tuple(cell for cell in row.values() if isinstance(cell, str | int))
        groups.setdefault(key, []).append(row)
    for rows in groups.values():
        if len(rows) > 1:
            rows.sort(key=lambda row: [one for one in row.values() if isinstance(one, float)])
    return groups
