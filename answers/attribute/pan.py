"""Attribution problems in the layout of PAN 2018 and 2019."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl
from sklearn.metrics import f1_score

from ...errors import BlackgramError
from ...etl.readers import limits
from ...etl.readers.folders import files_under
from ...etl.readers.streams import InputFile, as_text, check_encoding, format_of
from ...files import written_whole
from ...notices import Noticed, Notices
from ...progress import Progress, silent
from ...settings.answers import ClassifierSettings
from ...training.data.texts import StyleModel
from ..documents import IS_BLANK, PLAIN_TEXT, without_repeats
from .attribution import Hearing, prepared

NONE_OF_THEM = "<UNK>"
LANGUAGE_CODES = {"sp": "es"}


@dataclass(frozen=True)
class PanResult(Noticed):
    problems: pl.DataFrame  # problem, language, n_authors, n_unknown, cross_validated, macro_f1
    macro_f1: float | None  # the mean over the problems that have ground truth


@dataclass(frozen=True)
class Problem:
    name: str
    language: str | None
    encoding: str | None
    known: dict[str, list[Path]]
    unknown: list[Path]
    truth: dict[str, str]


def attribute_collection(
    model: StyleModel, folder: Path, out: Path, settings: ClassifierSettings, progress: Progress
) -> PanResult:
    """Writes answers-<problem>.json for each problem. Every problem's layout is checked first."""
    problems = read_collection(folder)
    if out.exists() and not out.is_dir():
        raise BlackgramError(f"{out} is a file.\nWith --pan, give --out a folder.")
    out.mkdir(parents=True, exist_ok=True)
    rows, notices = [], []
    for done, problem in enumerate(problems):
        progress("Attributing", done, len(problems), problem.name)
        try:
            answers, accuracy = _solved(model, problem, settings, own := Notices())
        except BlackgramError as error:
            raise BlackgramError(f"{problem.name}: {error}") from error
        listing = [{"unknown-text": name, "predicted-author": one} for name, one in answers.items()]
        with written_whole(out / f"answers-{problem.name}.json") as partial:
            partial.write_text(json.dumps(listing, indent=2) + "\n")
        notices += [replace(one, cause=f"{problem.name}: {one.cause}") for one in own]
        rows.append(
            {
                "problem": problem.name,
                "language": problem.language,
                "n_authors": len(problem.known),
                "n_unknown": len(answers),
                "cross_validated": accuracy,
                "macro_f1": macro_f1(problem.truth, answers),
            }
        )
    frame = pl.DataFrame(rows, schema_overrides={"language": pl.String, "macro_f1": pl.Float64})
    return PanResult(frame, frame.select(pl.mean("macro_f1")).item(), notices=notices)


def macro_f1(truth: Mapping[str, str], answers: Mapping[str, str]) -> float | None:
    """Over the authors who wrote an unknown text. A text with no answer counts as <UNK>."""
    authors = sorted(set(truth.values()) - {NONE_OF_THEM})
    if not authors:
        return None
    predicted = [answers.get(name, NONE_OF_THEM) for name in truth]
    return float(
        f1_score(list(truth.values()), predicted, labels=authors, average="macro", zero_division=0)
    )


def _solved(
    model: StyleModel, problem: Problem, settings: ClassifierSettings, notices: Notices
) -> tuple[dict[str, str], float]:
    known = pl.concat(
        _documents(paths, problem.encoding).with_columns(author=pl.lit(author))
        for author, paths in problem.known.items()
    )
    known = known.filter(~IS_BLANK).with_columns(PLAIN_TEXT, group=pl.lit(None, pl.String))
    unknown = _documents(problem.unknown, problem.encoding)
    known = without_repeats(known, notices, problem.known)
    found = Hearing.of(
        *prepared(model, known, unknown, settings, problem.language, notices, silent)
    )
    best = dict(found.ranked("doc_id").filter(rank=1).select("doc_id", "author").iter_rows())
    answers = {name: best.get(name) or NONE_OF_THEM for name in unknown["doc_id"]}
    if NONE_OF_THEM in problem.truth.values() and not settings["open_set"]:
        notices.add("strangers", "Some texts are by none of the candidates.", "Add --open-set.")
    return answers, found.jury.reliability().accuracy


def _documents(paths: list[Path], encoding: str | None) -> pl.DataFrame:
    texts = [InputFile(path, encoding).text(limits.DOCUMENT_CHARS) for path in paths]
    return pl.DataFrame({"doc_id": [as_text(Path(path.name)) for path in paths], "text": texts})


def read_collection(folder: Path) -> list[Problem]:
    index = folder / "collection-info.json"
    if not index.is_file():
        raise BlackgramError(
            f"{folder} has no {index.name}.\nGive --pan the unpacked folder that holds that file."
        )
    with _json_of(index, '[{"problem-name": "problem00001", "language": "en"}]') as entries:
        listed = [
            (_name(one["problem-name"]), _optional(one, "language"), _optional(one, "encoding"))
            for one in entries
        ]
        if not listed:
            raise ValueError("it lists no problem")
    return [_read_problem(folder / name, *details) for name, *details in listed]


def _read_problem(folder: Path, language: str | None, encoding: str | None) -> Problem:
    example = '{"unknown-folder": "unknown", "candidate-authors": [{"author-name": "a"}]}'
    with _json_of(folder / "problem-info.json", example) as info:
        authors = [_name(one["author-name"]) for one in info["candidate-authors"]]
        unknown = _name(info["unknown-folder"])
        if not authors:
            raise ValueError("it lists no candidate")
    truth = {}
    if (truth_file := folder / "ground-truth.json").exists():
        example = '{"ground_truth": [{"unknown-text": "a.txt", "true-author": "a"}]}'
        with _json_of(truth_file, example) as found:
            truth = {
                _name(one["unknown-text"]): _name(one["true-author"])
                for one in found["ground_truth"]
            }
    if encoding is not None:
        check_encoding(encoding)
    known = {author: _texts_in(folder / author) for author in authors}
    code = language and LANGUAGE_CODES.get(language, language)
    return Problem(folder.name, code, encoding, known, _texts_in(folder / unknown), truth)


def _texts_in(folder: Path) -> list[Path]:
    paths = [
        one for one in files_under(folder) if format_of(one) == ".txt" and one.parent == folder
    ]
    if not paths:
        raise BlackgramError(f"{folder} holds no .txt file.\nUnpack the collection again.")
    return paths


@contextmanager
def _json_of(path: Path, example: str) -> Iterator[Any]:
    """A field that the block finds missing or of the wrong kind is reported as the file's fault."""
    try:
        yield json.loads(InputFile(path).text(limits.DOCUMENT_CHARS))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise BlackgramError(
            f"{path} is not in PAN's format: {cause}.\nWrite it like {example}."
        ) from None


def _optional(entry: dict[str, Any], key: str) -> str | None:
    return None if entry.get(key) is None else _name(entry[key])


def _name(value: Any) -> str:
    """Names become paths, and none may lead out of the collection or of --out."""
    is_name = isinstance(value, str) and value.isprintable() and value.strip(". ")
    if not is_name or set(value) & set("/\\:"):
        raise ValueError(f"{value!r} is not a plain name")
    return str(value)
