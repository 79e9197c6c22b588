"""PAN's verification files, and its five measures."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import polars as pl
from scipy import special
from sklearn.metrics import roc_auc_score

from ...errors import BlackgramError
from ...etl.readers.records import json_objects
from ...etl.readers.streams import InputFile, whole_characters
from ...files import user_path
from ...notices import Notices
from ..sources import Reader, is_name
from . import pan
from .strength import cllr

ABSTENTION = 0.5
SUREST = 1e-6  # one wrong 0 or 1 would otherwise make Cllr infinite

# A JSONL file, its objects, or a frame of them.
Records = str | os.PathLike[str] | pl.DataFrame | Iterable[Mapping[str, Any]]
Id = str | int
Value = TypeVar("Value")


@dataclass(frozen=True)
class VerificationScores:
    auc: float | None  # none unless the truth has both kinds of pair
    c_at_1: float
    f1: float
    f05u: float
    one_minus_brier: float
    n_pairs: int
    n_abstentions: int  # with the pairs that have no answer
    cllr: float | None = None  # of the values as odds


def read_pairs(source: Records | Iterable[Sequence[str]]) -> dict[Id, tuple[str, str]]:
    """In Python, a bare pair of texts will do: its id is its number, from 1."""
    if not isinstance(source, str | os.PathLike | pl.DataFrame):
        source = [
            one if isinstance(one, Mapping) else {"id": number, "pair": one}
            for number, one in enumerate(source, 1)
        ]
    return _read(source, "pair", _two_texts, '["a text", "another"]')


def pairs_of(
    source: Records | Iterable[Sequence[str]], reader: Reader
) -> dict[Id, tuple[str, str]]:
    """From a file, a frame or a list, or as a case kept them."""
    if is_name(source) and source.endswith("/pairs") and (kept := reader.stored(source)):
        source = pl.concat(kept.parts).group_by(id="doc_id", maintain_order=True).agg(pair="text")
    pairs = read_pairs(source)
    reader.texts["pairs"] = cases_of(pairs).select(doc_id="case", text="text")
    return pairs


def cases_of(pairs: Mapping[Id, tuple[str, str]]) -> pl.DataFrame:
    sides = {"case": map(str, pairs), "text": map(list, pairs.values())}
    return (
        pl.DataFrame(sides).explode("text").with_columns(is_unknown=pl.int_range(pl.len()) % 2 == 1)
    )


def read_truth(source: Records) -> dict[str, bool]:
    if isinstance(source, str | os.PathLike) and (path := user_path(source)).name == pan.TRUTH:
        return pan.read_truth(path)
    return {str(key): same for key, same in _read(source, "same", _truth, "true").items()}


def read_answers(source: Records) -> dict[Id, float]:
    if isinstance(source, str | os.PathLike) and (path := user_path(source)).name == pan.ANSWERS:
        source = pan.read_answers(path)
    return _read(source, "value", _probability, "0.9")


def _two_texts(value: Any) -> tuple[str, str] | None:
    if not isinstance(value, list | tuple) or [isinstance(one, str) for one in value] != [True] * 2:
        return None
    return whole_characters(value[0]), whole_characters(value[1])


def _truth(value: Any) -> bool | None:
    return bool(value) if value in (0, 1) else None


def _probability(value: Any) -> float | None:
    return float(value) if isinstance(value, int | float) and 0 <= value <= 1 else None


def _read(
    source: Records, field: str, parse: Callable[[Any], Value | None], example: str
) -> dict[Id, Value]:
    cure = f'Write each line like {{"id": "1", "{field}": {example}}}, in UTF-8.'
    records: Iterable[Mapping[str, Any]]
    if isinstance(source, str | os.PathLike):
        file = InputFile(user_path(source))
        name, records = file.name, _objects(file, cure)
    elif isinstance(source, pl.DataFrame):
        name, records = "the frame", source.iter_rows(named=True)
    else:
        name, records = "the list", (one if isinstance(one, Mapping) else {} for one in source)
    found: dict[Id, Value] = {}
    seen = set()
    for number, record in enumerate(records, 1):
        key, value = record.get("id"), parse(record.get(field))
        if not isinstance(key, Id) or value is None:
            lacking = field if value is None else "id"
            raise BlackgramError(f'Object {number:,} of {name} has no usable "{lacking}".\n{cure}')
        if str(key) in seen:
            raise BlackgramError(
                f"The id {json.dumps(key)} comes twice in {name}.\nGive each pair its own."
            )
        seen.add(str(key))
        found[whole_characters(key) if isinstance(key, str) else key] = value
    if not found:
        raise BlackgramError(f"There is nothing in {name}.\n{cure}")
    return found


def _objects(file: InputFile, cure: str) -> Iterator[Mapping[str, Any]]:
    try:
        yield from (record for record, _ in json_objects(file.name, file.pieces()))
    except BlackgramError as error:  # its cure is for a table of documents
        raise BlackgramError(f"{error.cause}\nGive a file of JSON lines. {cure}") from None


def check_ids(ids: Iterable[Id], truth: Mapping[str, bool], notices: Notices) -> None:
    """Refuses a truth that is of other pairs altogether."""
    answered = set(map(str, ids))
    if not answered & truth.keys():
        raise BlackgramError("The truth has none of these pairs' ids.\nGive the truth that does.")
    why = "Pairs of the truth with no answer, which count as abstentions"
    notices.tally("unanswered", why, len(truth.keys() - answered))
    why = "Pairs that the truth lacks, which are not scored"
    notices.tally("unscored", why, len(answered - truth.keys()))


def score(answers: Mapping[Id, float], truth: Mapping[str, bool]) -> VerificationScores:
    by_id = {str(key): value for key, value in answers.items()}
    values = np.array([by_id.get(key, ABSTENTION) for key in truth])
    same = np.array(list(truth.values()))
    yes, no = values > ABSTENTION, values < ABSTENTION
    hits, false_alarms, misses = (int(one.sum()) for one in (yes & same, yes & ~same, no & same))
    n_pairs, n_abstentions = len(same), int((~yes & ~no).sum())
    n_right = n_pairs - n_abstentions - false_alarms - misses
    return VerificationScores(
        auc=float(roc_auc_score(same, values)) if 0 < same.sum() < n_pairs else None,
        c_at_1=(n_right + n_abstentions * n_right / n_pairs) / n_pairs,
        f1=2 * hits / (2 * hits + false_alarms + misses or 1),
        f05u=1.25 * hits / (1.25 * hits + 0.25 * (misses + n_abstentions) + false_alarms or 1),
        one_minus_brier=float(1 - np.mean((values - same) ** 2)),
        n_pairs=n_pairs,
        n_abstentions=n_abstentions,
        cllr=cllr(special.logit(values.clip(SUREST, 1 - SUREST)), same)
        if 0 < same.sum() < n_pairs
        else None,
    )
