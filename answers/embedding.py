"""A style vector for each of a user's texts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from scipy import sparse

from ..errors import BlackgramError
from ..etl.output.table_files import write_table
from ..notices import Noticed, Notices
from ..progress import Progress
from ..training.data.texts import StyleModel, Texts
from ..training.models.baselines import Untrained
from ..training.models.published import PublishedModel
from .documents import IS_BLANK

TEXTS_AT_ONCE = 500
MOST_BASELINE_CELLS = 2_000_000_000


@dataclass(frozen=True)
class Embeddings(Noticed):
    rows: pl.DataFrame  # doc_id, author, and vector unless that went to a file
    width: int


def embed(
    model: StyleModel,
    batches: Iterable[pl.DataFrame],
    out: Path | None,
    lang: str | None,
    notices: Notices,
    progress: Progress,
) -> Embeddings:
    """In the sources' order. A trained model's vectors go to `out` a batch at a time."""
    is_csv = out is not None and out.suffix.lower() == ".csv"
    if isinstance(model, Untrained):
        batches = [documents := pl.concat(batches)]
        texts = Texts(documents["text"], lang)
        notices += model.notices(texts)
        model = _fitted_baseline(model, texts)
        model = with_names(model, texts) if is_csv else model
    listed: list[pl.DataFrame] = []
    n_blank = width = 0

    def frames() -> Iterator[pl.DataFrame]:
        nonlocal n_blank, width
        for batch in batches:
            for rows in batch.iter_slices(TEXTS_AT_ONCE):
                progress("Embedding", sum(one.height for one in listed))
                vectors = model.embed(texts := Texts(rows["text"], lang))
                if isinstance(model, PublishedModel):
                    model.tally_long(texts, notices)
                dense = vectors.toarray() if sparse.issparse(vectors) else vectors
                n_blank, width = n_blank + rows.filter(IS_BLANK).height, dense.shape[1]
                listed.append(rows.select("doc_id", "author"))
                yield listed[-1].with_columns(vector=pl.Series(dense))

    if out is not None:
        write_table(
            out,
            ((_unnested(one, model) if is_csv else one).to_arrow() for one in frames()),
            compression="zstd",
        )
    rows = pl.concat(frames() if out is None else listed)
    notices.tally("blank-texts", "Blank texts, whose vectors are zeros", n_blank)
    return Embeddings(rows, width, notices=notices)


def with_names(fitted: StyleModel, texts: Texts) -> StyleModel:
    return fitted.named(texts) if isinstance(fitted, Untrained) else fitted


def feature_names(model: StyleModel, width: int) -> list[str]:
    """A trained model's numbers mean nothing by themselves, and are only numbered."""
    names = model.feature_names() if isinstance(model, Untrained) else []
    return names or [f"v{index}" for index in range(width)]


def _unnested(frame: pl.DataFrame, model: StyleModel) -> pl.DataFrame:
    """CSV has no lists, so a vector gets a column for each number."""
    vectors = frame["vector"].to_numpy()
    names = feature_names(model, vectors.shape[1])
    return frame.drop("vector").hstack(pl.from_numpy(vectors, names, orient="row"))


def _fitted_baseline(baseline: StyleModel, texts: Texts) -> StyleModel:
    fitted = baseline.fitted(texts)
    width = fitted.embed(Texts(texts.strings[:1])).shape[1]
    if width * len(texts) > MOST_BASELINE_CELLS:
        raise BlackgramError(
            f"{baseline.name} would give {len(texts):,} vectors of {width:,} numbers, over the "
            f"limit of {MOST_BASELINE_CELLS:,} in all.\nUse a trained model, or "
            "blackgram.StyleVectorizer, which keeps them sparse."
        )
    return fitted
