"""A condition on columns of text, such as a CSV file's, made to mean what it does on typed ones.

Each mention of a column takes the type that all its cells fit. Where DuckDB cannot bind that, it
takes the next type that binds, so both `year // 10 = 200` and `year like '20%'` work.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, islice, product

import duckdb
import polars as pl
from sqlglot import exp

from ...sql import Connection

TEXT, BLANK = "varchar", "null"
MOST_TRIES = 200
EXACT_PLACES, EXACT_DIGITS = 12, 38

_DAY, _TIME = r"[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}", r"[0-9]{1,2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?"
_SPELLINGS = {
    "number": r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?",
    "date": rf"{_DAY}([T ]{_TIME}(Z| UTC|[+-][0-9:]{{2,5}})?)?",
    "time": _TIME,
    "boolean": "(?i:true|false)",
}
# Values of that kind whose meaning depends on the country: 1,234 and 05/01/2004.
_LOCAL_SPELLINGS = {
    "number": r"[+-]?[0-9][0-9.]*(,[0-9][0-9.]*)+",
    "date": r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4}([T ].*)?",
}
_PADDED = r"^[+-]?0[0-9]"

_EQUALITIES = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In, exp.Nullif)
_ORDERINGS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between, exp.Greatest, exp.Least)
_CHOICES = (exp.Paren, exp.Coalesce, exp.Case, exp.If, exp.Tuple, exp.Array, exp.Any, exp.All)
_ONE_TYPE = (*_EQUALITIES, *_ORDERINGS, *_CHOICES)  # their operands share a type
_AS_WRITTEN = (exp.DPipe, exp.Concat, exp.ConcatWs, exp.Is)


class AmbiguousError(Exception):
    """The cause and the cure."""


@dataclass
class Cells:
    """What a column has held so far, in all its batches."""

    name: str
    is_id: bool
    kinds: set[str] = field(default_factory=set)
    local: dict[str, str] = field(default_factory=dict)  # an example of each kind
    odd: str | None = None  # a cell that keeps the column from having a type
    is_mixed: bool = False
    digits: int = 0
    places: int = 0
    has_fractions: bool = False
    date_type: str = "date"
    was_divided_whole: bool = False
    matched: dict[int, str] = field(default_factory=dict)  # how each compared number was spelled

    def add(self, column: pl.Series) -> None:
        rest = column.str.strip_chars(" ").replace("", None).drop_nulls()
        for kind, spelling in _SPELLINGS.items():
            fits = _are(rest, spelling)
            found, rest = rest.filter(fits), rest.filter(~fits)
            if len(found):
                self.kinds.add(kind)
                self._measure(kind, found)
        for kind, spelling in _LOCAL_SPELLINGS.items():
            for cell in rest.filter(_are(rest, spelling)).head(1):
                self.local[kind] = cell
        self.is_mixed |= len(rest) > 0 or len(self.kinds) > 1
        if self.odd is None and self.is_mixed:
            self.odd = (rest if len(rest) else column.drop_nulls())[0]

    def _measure(self, kind: str, cells: pl.Series) -> None:
        if kind == "number":
            self.odd = self.odd or next(iter(cells.filter(cells.str.contains(_PADDED))), None)
            self.digits = max(self.digits, _longest(cells, r"([0-9]+)"))
            is_scientific = cells.str.contains("[eE]").any()
            places = EXACT_DIGITS if is_scientific else _longest(cells, r"\.([0-9]*)")
            self.places = max(self.places, places)
            self.has_fractions |= cells.str.contains(r"\.0*[1-9]|[eE]").any()
        elif kind == "date" and cells.str.contains(":.*[Z+U-]").any():
            self.date_type = "timestamptz"
        elif kind == "date" and self.date_type == "date" and cells.str.contains(":").any():
            self.date_type = "timestamp"

    def types(self, kind: str) -> list[str]:
        """Never a double where an exact type will do, since long ids would be equal under it."""
        if kind != "number":
            return [self.date_type if kind == "date" else kind]
        if self.places > EXACT_PLACES or self.digits + self.places > EXACT_DIGITS:
            return ["double" if self.places else "bignum"]
        if self.places:
            return [f"decimal({EXACT_DIGITS}, {self.places})"]
        # Some functions take only the smallest, such as a date plus days.
        return ["hugeint"] if self.digits > 18 else ["bigint"] + ["int"] * (self.digits < 10)


@dataclass(frozen=True)
class Reading:
    kind: str
    type: str


class TypedCondition:
    """It remembers the cells of earlier batches, so that a column keeps its type."""

    def __init__(self, condition: exp.Expr) -> None:
        self._condition = condition
        self._cells: dict[str, Cells] = {}

    def mask(self, source: Connection, rows: pl.DataFrame, others: pl.DataFrame) -> pl.Series:
        """Which rows match. `source` has them, and `others` is all but id, author and text."""
        # Where some columns have types, the rest are text because the source says so.
        declared = others.columns if set(others.dtypes) - {pl.String(), pl.Null()} else []
        texts = {one.name.lower(): one for one in rows if one.dtype == pl.String}
        mentions = {
            number: column
            for number, column in enumerate(self._condition.find_all(exp.Column))
            if column.name.lower() in texts and column.table in ("", "source")
            if not _is_as_written(column)
        }
        for number, column in mentions.items():
            column.meta["number"] = number
        for name in {column.name.lower() for column in mentions.values()}:
            own = texts[name].name
            self._cells.setdefault(name, Cells(own, own not in others.columns)).add(texts[name])
        cells = {n: self._cells[column.name.lower()] for n, column in mentions.items()}
        offers = {n: _offers(mentions[n], one, one.name in declared) for n, one in cells.items()}
        first, second = (
            _bound(source, self._condition, {n: both[side] for n, both in offers.items()}, side)
            for side in (0, 1)
        )
        for number, one in cells.items():
            for kind in {first[number].kind, second[number].kind} & one.local.keys():
                raise _local(one, kind)
            if first[number].kind == "number":
                _check_division(mentions[number], one)
                _check_padding(mentions[number], one, texts[one.name.lower()])
        mask = _evaluated(source, _with_types(self._condition, first))
        if first != second and not mask.equals(
            _evaluated(source, _with_types(self._condition, second)), check_names=False
        ):
            doubtful = [n for n in cells if first[n] != second[n]]
            number = max(doubtful, key=lambda n: cells[n].odd is not None)
            typed = first[number] if second[number].kind == TEXT else second[number]
            raise _text_or_not(cells[number], typed)
        return mask


def _is_as_written(mention: exp.Expr) -> bool:
    """These take any type, so they get the cell itself. A sample by `hash` must not shift."""
    user = _outermost(mention, (exp.Paren,)).parent
    is_hash = isinstance(user, exp.Anonymous) and user.name.lower() == "hash"
    is_to_text = isinstance(user, exp.Cast) and user.to.is_type(*exp.DataType.TEXT_TYPES)
    return is_hash or is_to_text or isinstance(user, _AS_WRITTEN)


def _offers(mention: exp.Expr, cells: Cells, is_text: bool) -> tuple[list[Reading], list[Reading]]:
    """The readings of a mention, best first. The two orders differ if either may be meant."""
    found = [kind for kind in _SPELLINGS if kind in cells.kinds or kind in cells.local]
    kinds = found + [kind for kind in _SPELLINGS if kind not in found]
    typed = [Reading(kind, one) for kind in kinds for one in cells.types(kind)]
    text = Reading(TEXT, TEXT)
    text_first, typed_first = [text, *typed], [typed[0], text, *typed[1:]]
    if not (found or cells.is_mixed):
        return ([Reading(BLANK, BLANK), *text_first],) * 2
    if isinstance(_outermost(mention, (exp.Paren,)).parent, exp.Cast):
        # A cast reads any text itself, but for true as a number.
        return ([typed[0] if found == ["boolean"] and not cells.is_mixed else text],) * 2
    around = _compared(mention)
    quoted = pl.Series([one.name for one in around if one.is_string], dtype=pl.String)
    fit = _are(quoted, _SPELLINGS[kinds[0]]).all()
    is_ordered = any(isinstance(one, _ORDERINGS) for one in around)
    is_spelled = kinds[0] == "number" and len(quoted) > 0 and not is_ordered  # '1.10' is not 1.1
    is_code = is_spelled and (cells.is_id or quoted.str.contains(_PADDED).any())
    if is_text or not found or not fit or is_code:
        return text_first, text_first
    if cells.odd is None:
        return typed_first, text_first if is_spelled else typed_first
    is_doubtful = is_ordered or not (cells.is_mixed or len(quoted))
    return text_first, typed_first if is_doubtful else text_first


def _bound(
    source: Connection, condition: exp.Expr, offers: dict[int, list[Reading]], is_second: int
) -> dict[int, Reading]:
    """The best readings that DuckDB can bind, found for one comparison at a time."""
    chosen: dict[int, Reading] = {}
    for part in [*reversed(list(condition.find_all(exp.Predicate))), condition]:
        numbers = (one.meta.get("number", -1) for one in part.find_all(exp.Column))
        unread = [n for n in numbers if n in offers and n not in chosen]
        # Where text meets a typed column, the first reading makes both text. The second types both.
        to_typed = bool(is_second) and isinstance(part, _ORDERINGS)
        unread.sort(key=lambda n: offers[n][0].kind == TEXT, reverse=to_typed)
        undecided = {n: offers[n] for n in unread}
        for tried in islice(_fewest_changes(undecided), MOST_TRIES if undecided else 0):
            if _binds(source, _with_types(part, chosen | tried)):
                chosen |= tried
                break
    return {number: chosen.get(number, readings[0]) for number, readings in offers.items()}


def _fewest_changes(offers: dict[int, list[Reading]]) -> Iterator[dict[int, Reading]]:
    best = {number: readings[0] for number, readings in offers.items()}
    yield best
    for worst, count in product(range(1, max(map(len, offers.values()))), range(len(offers))):
        every = product(range(1, worst + 1), repeat=count + 1)
        for ranks in (one for one in every if worst in one):
            for changed in combinations(offers, count + 1):
                pairs = zip(changed, ranks, strict=True)
                yield best | {n: offers[n][min(rank, len(offers[n]) - 1)] for n, rank in pairs}


def _binds(source: Connection, part: exp.Expr) -> bool:
    # DuckDB lets text equal a number by rounding it, but does not let `coalesce` mix the two.
    groups = [list(one.iter_expressions()) for one in part.find_all(*_EQUALITIES)]
    switches = (one for one in part.find_all(exp.Case) if one.this)
    groups += [[one.this, *(when.this for when in one.args["ifs"])] for one in switches]
    mixes = [
        exp.Coalesce(this=first.copy(), expressions=[one.copy() for one in rest])
        for first, *rest in groups
        if rest and not any(isinstance(one, exp.Any | exp.All) for one in rest)
        if not (isinstance(first.parent, exp.In) and first.parent.args.get("field"))
    ]
    try:
        source.sql(exp.select(part, *mixes).from_("source").sql("duckdb"))
    except duckdb.Error:
        return False
    return True


def _with_types(part: exp.Expr, readings: dict[int, Reading]) -> exp.Expr:
    def typed(node: exp.Expr) -> exp.Expr:
        reading = readings.get(node.meta.get("number", -1))
        if reading is None or reading.kind == TEXT:
            return node
        if reading.kind == BLANK:
            return exp.null()
        # DuckDB's own cast would also take NaN and 0x10 for numbers.
        spelling = exp.Literal.string(f" *({_SPELLINGS[reading.kind]}) *")
        fits = exp.Anonymous(this="regexp_full_match", expressions=[node.copy(), spelling])
        cast = exp.TryCast(this=node.copy(), to=exp.DataType.build(reading.type, dialect="duckdb"))
        return exp.case().when(fits, cast)

    return part.transform(typed)


def _evaluated(source: Connection, condition: exp.Expr) -> pl.Series:
    keep = exp.case().when(condition, exp.true()).else_(exp.false())
    return source.sql(exp.select(keep).from_("source").sql("duckdb")).pl().to_series()


def _outermost(node: exp.Expr, through: tuple[type[exp.Expr], ...]) -> exp.Expr:
    while isinstance(node.parent, through) and not _is_comparison(node):
        node = node.parent
    return node


def _is_comparison(node: exp.Expr) -> bool:
    return isinstance(node, exp.Predicate) and not isinstance(node, _CHOICES)


def _compared(mention: exp.Expr) -> list[exp.Expr]:
    """The comparison that a mention is an operand of, and all in it that has the same type."""
    top = _outermost(mention, _ONE_TYPE)

    def is_apart(node: exp.Expr) -> bool:
        return node is not top and (_is_comparison(node) or not isinstance(node, _ONE_TYPE))

    return [one for one in top.walk(prune=is_apart) if one is top or not _is_comparison(one)]


def _check_division(mention: exp.Expr, cells: Cells) -> None:
    """`//` rounds only whole numbers. pandas saves those as 2004.0 if any is missing."""
    numeric = (*_CHOICES, exp.Add, exp.Sub, exp.Mul, exp.Mod, exp.Neg, exp.Abs)
    if not isinstance(_outermost(mention, numeric).parent, exp.IntDiv):
        return
    if cells.places and (cells.was_divided_whole or not cells.has_fractions):
        name = _as_sql(cells)
        raise AmbiguousError(
            f"column {cells.name} begins with whole numbers but has decimal points, and // "
            f"rounds only whole numbers.\nWrite {name}::bigint or {name}::double."
        )
    cells.was_divided_whole |= not cells.places and "number" in cells.kinds


def _check_padding(mention: exp.Expr, cells: Cells, column: pl.Series) -> None:
    """The month 07 is 7, but where there are both, they are two ids."""
    around = _compared(mention)
    if not isinstance(around[0], _EQUALITIES):
        return
    for number in (int(one.name) for one in around if isinstance(one, exp.Literal) and one.is_int):
        for cell in column.filter(_are(column, f"0*{number}")).unique(maintain_order=True):
            if (other := cells.matched.setdefault(number, cell)) != cell:
                raise AmbiguousError(
                    f"column {cells.name} has both {other} and {cell}.\nPut the one that you mean "
                    f"in single quotes, or write {_as_sql(cells)}::bigint for both."
                )


def _local(cells: Cells, kind: str) -> AmbiguousError:
    name = _as_sql(cells)
    example = (
        f"strptime({name}, '%d/%m/%Y')" if kind == "date" else f"replace({name}, ',', '.')::double"
    )
    return AmbiguousError(
        f"column {cells.name} has {cells.local[kind][:40]!r}, which is no plain {kind}.\n"
        f"Say how to read it, like {example}, or write {name}::varchar for text."
    )


def _text_or_not(cells: Cells, typed: Reading) -> AmbiguousError:
    name, why = _as_sql(cells), f", which has {cells.odd[:40]!r}," if cells.odd else ""
    return AmbiguousError(
        f"column {cells.name}{why} selects other rows as text than as a {typed.kind}.\n"
        f"Write {name}::varchar or try_cast({name} as {typed.type})."
    )


def _as_sql(cells: Cells) -> str:
    return exp.column(cells.name).sql("duckdb")


def _are(cells: pl.Series, spelling: str) -> pl.Series:
    return cells.str.contains(f"^(?:{spelling})$")


def _longest(cells: pl.Series, pattern: str) -> int:
    return max(cells.str.extract(pattern).str.len_bytes().drop_nulls().unique(), default=0)
