"""Names that differ only in case, spacing or a last stop. They are one, unless they are ids."""

import pickle
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from ...notices import Notices
from ...wording import counted, some
from .batch import Batch
from .columns import Request

_AUTHOR = pl.col("author")
_VISIBLE = _AUTHOR.str.normalize("NFKC").str.replace_all(r"\p{Cf}", "")
_STOP = r"([\pL\pN])[.,:]\s*$"  # that a byline ends in
FOLDED = _VISIBLE.str.replace(_STOP, "$1").str.to_uppercase().str.replace_all(r"\s", "")
_SPACED = _VISIBLE.str.replace_all(r"\s+", " ").str.strip_chars()
_ID_COLUMN = re.compile(r"(?i:(?:^|[_. -]|author|user)(?:u?id|key|hash))$|[a-z]I[dD]$")
# One word that has a digit, or capitals where no name has them, or is too short to tell.
_IS_ID = ~_SPACED.str.contains(" ") & (
    _SPACED.str.contains(r"\d|^.{1,2}$")
    | _SPACED.str.contains(r"\p{Lu}{2}\p{Ll}|(?:^|\PL)\p{Ll}\p{Lu}|\p{Ll}\p{Lu}(?:\P{Ll}|$)")
)


@dataclass
class Spellings:
    """Watches the batches go by, since the commonest spelling is known only after the last."""

    counts: list[pl.DataFrame] = field(default_factory=list)
    columns: set[str] = field(default_factory=set)  # that the authors were read from

    def see(self, batch: Batch) -> None:
        self.counts.append(batch.documents.group_by("author").agg(n_rows=pl.len().cast(pl.Int64)))
        if batch.columns.in_table and batch.columns.author:
            self.columns.add(batch.columns.author)

    def chosen(self, stored: Sequence[str], join: bool | None) -> pl.DataFrame:
        """Each `author` with a look-alike, and the name `chosen`: a stored one, or the commonest.

        With `join` None, ids that differ in case stay apart.
        """
        known = pl.DataFrame({"author": pl.Series(stored, dtype=pl.String)})
        are_ids = (_IS_ID.mean() > 0.5) & ~_SPACED.str.contains(" ")
        are_ids |= any(map(_ID_COLUMN.search, self.columns))
        bare = _SPACED.str.replace(_STOP, "$1")
        in_capitals = bare.str.to_uppercase()
        # AnnLee shows where Ann Lee's space was, but Lina is not Li Na.
        respaced = bare.str.replace_all(r"([\p{Ll}.])(\p{Lu})", "$1 $2").str.to_uppercase()
        careful = (
            pl.when(pl.col("is_id").any().over("folded"))
            .then(_SPACED)
            .when(respaced.is_in(in_capitals.implode()))
            .then(respaced)
            .otherwise(in_capitals)
        )
        person = careful if join is None else pl.col("folded") if join else _AUTHOR
        is_one_case = (_AUTHOR.str.to_uppercase() == _AUTHOR) | (
            _AUTHOR.str.to_lowercase() == _AUTHOR
        )
        is_stored, is_ragged = pl.col("is_stored"), _AUTHOR != _SPACED
        return (
            pl.concat([known.with_columns(n_rows=pl.lit(0, pl.Int64)), *self.counts])
            .group_by("author")
            .agg(pl.sum("n_rows"), is_stored=(pl.col("n_rows") == 0).any())
            .with_columns(folded=FOLDED)
            .filter(pl.col("folded") != "")
            .with_columns(is_id=_IS_ID | are_ids)
            .with_columns(person=person)
            .filter(((pl.len() > 1) & (pl.sum("n_rows") > 0)).over("folded"))
            .sort("folded", ~is_stored, -pl.col("n_rows"), is_one_case, is_ragged, "author")
            .with_columns(
                chosen=pl.when(is_stored).then(_AUTHOR).otherwise(_AUTHOR.first().over("person"))
            )
        )

    def note(self, stored: Sequence[str], join: bool | None, notices: Notices) -> None:
        chosen = self.chosen(stored, join)
        if (moved := chosen.filter(pl.col("chosen") != _AUTHOR)).height:
            pairs = [
                f"{old[:60]!r} as {new[:60]!r}" for old, new in moved["author", "chosen"].rows()
            ]
            notices.add(
                "joined-authors",
                f"Joined names that differ only in case, spacing or a last stop, in "
                f"{counted(int(moved['n_rows'].sum()), 'row')}: {some(pairs)}.",
                "If they are different people, add --no-join-authors.",
                count=int(moved["n_rows"].sum()),
            )
        groups = chosen.group_by("folded", maintain_order=True).agg(
            pl.col("chosen").unique(maintain_order=True)
        )
        apart = [
            " and ".join(f"{name[:60]!r}" for name in names[:4])
            for names in groups["chosen"]
            if len(names) > 1
        ]
        if apart and join is not False:
            notices.add(
                "alike-authors",
                "These authors differ only in case, spacing or a last stop, and count as "
                f"different people: {some(apart)}.",
                "If each is one person, add --join-authors.",
                count=len(apart),
            )


def joined(batches: Iterable[Batch], stored: Sequence[str], request: Request) -> Iterator[Batch]:
    """The batches wait on disk until all names are known."""
    spellings, join = Spellings(), request.settings["join_authors"]
    with tempfile.TemporaryFile() as waiting:
        for batch in batches:
            spellings.see(batch)
            pickle.dump(batch, waiting)
        spellings.note(stored, join, request.notices)
        names = spellings.chosen(stored, join)
        chosen = _AUTHOR.replace(names["author"], names["chosen"])
        waiting.seek(0)
        for _ in spellings.counts:
            batch = pickle.load(waiting)
            yield replace(batch, documents=batch.documents.with_columns(chosen))
