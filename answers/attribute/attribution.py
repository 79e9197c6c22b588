"""Who among the known authors wrote each unknown text, why, and how far to trust the answer."""

from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from ...errors import BlackgramError
from ...etl.readers.columns import listed
from ...etl.text.passages import PASSAGE_CHARS, n_passages
from ...notices import Noticed, Notices
from ...progress import Progress
from ...settings import LARGEST_COUNT
from ...settings.answers import AttributeSettings, ClassifierSettings
from ...training.data.texts import StyleModel
from ..abstention import FOREIGN, SHORT, UsualWords
from ..documents import IS_BLANK, PLAIN_TEXT, without_repeats
from ..provenance import provenance
from ..reasons import reasons_for
from ..shared_passages import set_aside, telltale_marks
from . import rolling
from .jury import Jury, Reliability, Votes, by_owner
from .known import Known
from .opinions import disagreements, opinions_of

FEW_TESTS = 30
FEW_FOR_STRANGERS = 5  # authors
SHORTEST_COPY = 200  # characters
SPAN = ("doc_id", "start_char", "end_char")


@dataclass(frozen=True)
class Attribution(Noticed):
    # doc_id, rank, author (null for none of them), probability; if rolling, a window's span too
    rows: pl.DataFrame
    authors: list[str]
    reliability: Reliability
    intervals: pl.DataFrame = field(default_factory=pl.DataFrame)  # `rows`, with low and high
    # The best answer for each text; if rolling, for each stretch of one hand.
    answers: pl.DataFrame = field(default_factory=pl.DataFrame)
    reasons: pl.DataFrame = field(default_factory=pl.DataFrame)
    rates: pl.DataFrame = field(default_factory=pl.DataFrame)
    opinions: pl.DataFrame = field(default_factory=pl.DataFrame)
    provenance: dict[str, str] = field(default_factory=dict)
    command: str | None = None  # that repeats it, if it was kept as a case


@dataclass(frozen=True)
class Hearing:
    known: Known
    questions: pl.DataFrame  # the unknown texts that are not blank, as they were read
    votes: Votes
    reliability: Reliability

    def ranked(self, *ids: str) -> pl.DataFrame:
        """`low` and `high` are the extremes, as each fold of the known texts is left out."""
        joint, every = self.votes.joint, [self.votes.joint, *self.votes.by_fold]
        n_texts, n_answers = joint.shape
        order = np.argsort(-joint, 1, kind="stable")
        figures = {"probability": joint, "low": np.min(every, 0), "high": np.max(every, 0)}
        return self.questions.select(ids)[np.arange(n_texts).repeat(n_answers)].with_columns(
            rank=np.tile(np.arange(1, n_answers + 1), n_texts),
            author=pl.Series([*self.known.authors, None]).gather(order.ravel()),
            **{name: np.take_along_axis(one, order, 1).ravel() for name, one in figures.items()},
        )


def attribute(
    model: StyleModel,
    labelled: pl.DataFrame,
    asked: pl.DataFrame,
    settings: AttributeSettings,
    notices: Notices,
    progress: Progress,
) -> Attribution:
    ids = asked["doc_id"]
    if shared := ids.filter(ids.is_duplicated()).unique(maintain_order=True).to_list():
        notices.add(
            "duplicate-ids",
            f"Several unknown texts have these ids: {listed(shared)}. Their answers come in the "
            "sources' order.",
            "Give one folder that holds them all, or an --id-column.",
            len(shared),
        )
    if settings["rolling"]:
        if shared:
            raise BlackgramError(
                "--rolling names a window by its text's id, and some ids repeat.\n"
                "Give one folder that holds the texts, or an --id-column."
            )
        heard, summed = _heard_in_windows(model, labelled, asked, settings, notices, progress)
        ranked, answers = heard.ranked(*SPAN), summed.ranked(*SPAN).filter(rank=1)
        named = pl.format("{}, characters {} to {}", *SPAN)
        explained = summed.questions.with_columns(doc_id=named)
    else:
        heard = summed = hear(model, labelled, asked, settings, settings["lang"], notices, progress)
        nth = pl.int_range(1, pl.len() + 1).over("doc_id")
        apart = pl.when(nth > 1).then(pl.format("{} ({})", "doc_id", nth)).otherwise("doc_id")
        ranked, explained = heard.ranked("doc_id"), heard.questions.with_columns(doc_id=apart)
        answers = ranked.filter(rank=1)
    progress("Finding reasons", 0)
    authors = pl.Series(heard.known.authors)
    first, second = np.argsort(-summed.votes.joint[:, : len(authors)], 1, kind="stable").T[:2]
    reasons = reasons_for(
        heard.known.rows,
        explained.with_columns(author=authors.gather(first), rival=authors.gather(second)),
    )
    opinions = opinions_of(summed.votes, heard.known, explained, settings)
    ranked = ranked.filter(pl.col("rank") <= (settings["top"] or LARGEST_COUNT))
    texts = {"the known texts": labelled, "the unknown texts": asked.select("doc_id", "text")}
    return Attribution(
        rows=ranked.drop("low", "high"),
        authors=heard.known.authors,
        reliability=heard.reliability,
        notices=notices + disagreements(opinions),
        intervals=ranked,
        answers=answers.drop("rank"),
        reasons=reasons.rows,
        rates=reasons.rates,
        opinions=opinions,
        provenance={"model": model.description} | provenance(settings, texts),
    )


def hear(
    model: StyleModel,
    documents: pl.DataFrame,
    unknown: pl.DataFrame,
    settings: ClassifierSettings,
    lang: str | None,
    notices: Notices,
    progress: Progress,
    passage_chars: int = PASSAGE_CHARS,
) -> Hearing:
    """`documents` are the known texts, with their groups; `unknown` has doc_id and text."""
    questions = _not_blank(unknown).with_columns(PLAIN_TEXT)
    alike, questions = _without_shared_passages(documents, questions, settings, notices)
    # Texts that differed only in their formatting are repeats now.
    alike = without_repeats(alike, notices, documents["author"])
    known = Known.of(alike, notices, passage_chars)
    if settings["open_set"] and len(known.authors) < 3:
        raise BlackgramError(
            "--open-set takes at least three known authors: each in turn plays the stranger.\n"
            "Add another author's texts, or use `blackgram verify`."
        )
    if settings["open_set"] and len(known.authors) < FEW_FOR_STRANGERS:
        notices.add(
            "few-authors",
            "With so few known authors, a stranger often passes for the nearest of them, whatever "
            "the check on the known texts says.",
            "Add authors who surely did not write the texts.",
            count=len(known.authors),
        )
    jury = Jury(model, known, settings, lang, progress)
    if settings["open_set"] and len(jury.methods) == 1:
        notices.add("one-method", f"{model.name} alone sees few strangers.", "Add --ngrams.")
    trust = jury.reliability()
    notices += _about_the_known(model, documents, trust.held_out)
    notices += _about_the_unknown(unknown, questions, alike, passage_chars)
    return Hearing(known, questions, jury.votes(questions), trust)


def _heard_in_windows(
    model: StyleModel,
    documents: pl.DataFrame,
    unknown: pl.DataFrame,
    settings: AttributeSettings,
    notices: Notices,
    progress: Progress,
) -> tuple[Hearing, Hearing]:
    """Of each window, and of each stretch of one hand. The known texts are cut to the same size."""
    written = _not_blank(unknown)
    size = settings["window"] or rolling.window_size(written)
    heard = hear(
        model,
        documents,
        rolling.windows_of(unknown, size).filter(~IS_BLANK),
        settings,
        settings["lang"],
        notices,
        progress,
        size,
    )
    votes = heard.votes.changed(lambda one: rolling.smoothed(one, heard.questions["whole"]))
    spans, stretch_of = rolling.stretches_of(heard.questions, votes.joint)
    stretches = rolling.with_text(spans, unknown)
    _, stretches = _without_shared_passages(documents, stretches, settings, Notices())
    means = votes.changed(lambda one: by_owner(one, pl.Series(stretch_of))[0])
    return replace(heard, votes=votes), replace(heard, questions=stretches, votes=means)


def _not_blank(unknown: pl.DataFrame) -> pl.DataFrame:
    if (written := unknown.filter(~IS_BLANK)).is_empty():
        raise BlackgramError("Every unknown text is blank.\nCheck --text-column.")
    return written


def _ids(texts: pl.DataFrame) -> list[str]:
    """Each once, though a text may have many windows."""
    return texts["doc_id"].unique(maintain_order=True).to_list()


def _without_shared_passages(
    known: pl.DataFrame, unknown: pl.DataFrame, settings: ClassifierSettings, notices: Notices
) -> tuple[pl.DataFrame, pl.DataFrame]:
    sides = [
        known.select("text", writer="author", is_unknown=False),
        unknown.select("text", writer=pl.lit(None, pl.String), is_unknown=True),
    ]
    texts = set_aside(pl.concat(sides).with_columns(case=0), settings, notices)
    return known.with_columns(texts[: known.height], written="text"), unknown.with_columns(
        texts[known.height :]
    )


def _about_the_known(model: StyleModel, documents: pl.DataFrame, held_out: pl.DataFrame) -> Notices:
    notices = Notices()
    if overlap := model.overlap(documents["author"], documents["text"].to_list()):
        notices.add(
            "trained-on",
            f"{model.name} was trained on {len(overlap.authors):,} of the known authors and "
            f"{len(overlap.texts):,} of their texts, which may flatter the accuracy and the "
            "probabilities.",
            "Compare with the baseline char-ngrams.",
            count=len(overlap.texts),
        )
    if held_out.height < FEW_TESTS:
        notices.add(
            "few-tests",
            f"The accuracy and the probabilities rest on only {held_out.height} held-out texts.",
            "Add known texts.",
            count=held_out.height,
        )
    return notices


def _about_the_unknown(
    unknown: pl.DataFrame, questions: pl.DataFrame, documents: pl.DataFrame, passage_chars: int
) -> Notices:
    notices = Notices(telltale_marks(documents, questions))
    if blank := _ids(unknown.filter(IS_BLANK)):
        notices.add("blank-texts", f"Blank texts get no answer: {listed(blank)}.", count=len(blank))
    # A text may also be among them as the passages of a group.
    text = pl.col("text")
    starts = documents.drop_nulls("group")["text"].str.strip_chars().str.head(SHORTEST_COPY)
    starts = starts.filter(starts.str.len_chars() == SHORTEST_COPY)
    is_copy = text.is_in(documents["text"].implode()) | text.str.contains_any(
        pl.lit(starts).implode()
    )
    if copies := _ids(questions.filter(is_copy)):
        notices.add(
            "known-copies",
            f"These unknown texts are among the known ones: {listed(copies)}.",
            count=len(copies),
        )
    faults = UsualWords(documents["text"]).faults_of(questions["text"])
    has_no_letters = (faults == SHORT) & ~questions["text"].str.contains(r"\pL")
    if foreign := _ids(questions.filter((faults == FOREIGN) | has_no_letters)):
        notices.add(
            "other-language",
            f"These texts are not in the language of the known ones: {listed(foreign)}.",
            "Their answers mean nothing.",
            count=len(foreign),
        )
    length = pl.col("text").str.len_chars() // n_passages(passage_chars)
    too_short = documents.select(length.quantile(0.05) / 2).item() or 0
    if short := _ids(questions.filter(length < too_short)):
        notices.add(
            "short-texts",
            f"These texts are far shorter than the known ones: {listed(short)}.",
            "Neither the accuracy nor the calibration holds for them.",
            count=len(short),
        )
    return notices
