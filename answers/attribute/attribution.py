"""Who among the known authors wrote each unknown text, why, and how far to trust the answer."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from ...errors import BlackgramError
from ...notices import Noticed, Notices
from ...progress import Progress
from ...settings import LARGEST_COUNT
from ...settings.answers import AttributeSettings, ClassifierSettings
from ...training.data.texts import StyleModel
from ...wording import some
from ..abstention import FOREIGN, SHORT, UsualWords
from ..documents import IS_BLANK, PLAIN_TEXT, without_repeats
from ..provenance import provenance
from ..shared_passages import set_aside, telltale_marks
from . import rolling
from .changes import ChangeTest, Windows
from .jury import Evidence, Jury, Reliability
from .known import Known
from .opinions import disagreements, opinions_of

FEW_TESTS = 30
SHORTEST_COPY = 200  # characters
LEAST_OWN = 0.25  # of a text, once the shared passages are set aside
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
    deciders: list[str] = field(default_factory=list)  # the methods that had a say
    # If rolling: each window's probabilities by itself, each change, and what a change must pass.
    windows: pl.DataFrame = field(default_factory=pl.DataFrame)
    changes: pl.DataFrame = field(default_factory=pl.DataFrame)
    change_test: ChangeTest | None = None
    provenance: dict[str, str] = field(default_factory=dict)
    command: str | None = None  # that repeats it, if it was kept as a case


@dataclass(frozen=True)
class Hearing:
    jury: Jury
    questions: pl.DataFrame  # the unknown texts that are not blank, as they were read
    evidence: Evidence
    votes: list[np.ndarray]  # probabilities: from all the known texts, and without each fold

    @classmethod
    def of(cls, jury: Jury, questions: pl.DataFrame) -> "Hearing":
        evidence = jury.evidence(questions)
        # A scrap lacks most patterns, and so resembles whoever uses fewest.
        lengths = questions["text"].str.len_chars().to_numpy()[:, None]
        say = (lengths / jury.known.shortest).clip(max=1)
        votes = [say * jury.probabilities(one) + (1 - say) * jury.prior for one in evidence]
        return cls(jury, questions, evidence[0], votes)

    def ranked(self, *ids: str) -> pl.DataFrame:
        """`low` and `high` are the extremes, as each fold of the known texts is left out."""
        joint, every = self.votes[0], self.votes
        n_texts, n_answers = joint.shape
        order = np.argsort(-joint, 1, kind="stable")
        figures = {"probability": joint, "low": np.min(every, 0), "high": np.max(every, 0)}
        return self.questions.select(ids)[np.arange(n_texts).repeat(n_answers)].with_columns(
            rank=np.tile(np.arange(1, n_answers + 1), n_texts),
            author=pl.Series([*self.jury.known.authors, None]).gather(order.ravel()),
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
            f"Several unknown texts have these ids: {some(shared, 10)}. Their answers come in the "
            "sources' order.",
            "Give one folder that holds them all, or an --id-column.",
            len(shared),
        )
    if settings["rolling"] and shared:
        raise BlackgramError(
            "--rolling names a window by its text's id, and some ids repeat.\n"
            "Give one folder that holds the texts, or an --id-column."
        )
    along: dict[str, Any] = {}
    if settings["rolling"]:
        size = settings["window"] or rolling.window_size(_not_blank(asked))
        windows = rolling.windows_of(asked, size).filter(~IS_BLANK)
        cut = int(rolling.SHORTEST_KNOWN * size)
        jury, _ = prepared(
            model, labelled, asked, settings, settings["lang"], notices, progress, cut
        )

        def as_read(parts: pl.DataFrame) -> pl.DataFrame:
            plain = parts.with_columns(PLAIN_TEXT)
            return _without_shared_passages(labelled, plain, settings, Notices())[1]

        alone = Hearing.of(jury, as_read(windows))
        heard, stretch_of, test = _in_stretches(alone, asked, as_read)
        by_window = replace(alone, votes=[one[stretch_of] for one in heard.votes])
        ranked, stretches = by_window.ranked(*SPAN), heard.ranked("whole", *SPAN).filter(rank=1)
        answers = stretches.drop("whole")
        along = {
            "windows": alone.ranked(*SPAN).drop("low", "high"),
            "changes": rolling.changes_in(rolling.with_text(stretches, asked)),
            "change_test": test,
        }
        explained = heard.questions.with_columns(doc_id=pl.format("{}, characters {} to {}", *SPAN))
    else:
        heard = Hearing.of(
            *prepared(model, labelled, asked, settings, settings["lang"], notices, progress)
        )
        nth = pl.int_range(1, pl.len() + 1).over("doc_id")
        apart = pl.when(nth > 1).then(pl.format("{} ({})", "doc_id", nth)).otherwise("doc_id")
        ranked, explained = heard.ranked("doc_id"), heard.questions.with_columns(doc_id=apart)
        answers = ranked.filter(rank=1)
    progress("Finding reasons", 0)
    jury = heard.jury
    reasons = jury.reasons(explained, heard.votes[0][:, : len(jury.known.authors)])
    opinions = opinions_of(jury, heard.evidence, explained, settings)
    ranked = ranked.filter(pl.col("rank") <= (settings["top"] or LARGEST_COUNT))
    texts = {"the known texts": labelled, "the unknown texts": asked.select("doc_id", "text")}
    return Attribution(
        rows=ranked.drop("low", "high"),
        authors=jury.known.authors,
        reliability=jury.reliability(),
        notices=notices + disagreements(opinions),
        intervals=ranked,
        answers=answers.drop("rank"),
        reasons=reasons.rows,
        rates=reasons.rates,
        opinions=opinions,
        deciders=[jury.views.names[view] for view in jury.views.voters],
        provenance={"model": model.description} | provenance(settings, texts),
        **along,
    )


def prepared(
    model: StyleModel,
    documents: pl.DataFrame,
    unknown: pl.DataFrame,
    settings: ClassifierSettings,
    lang: str | None,
    notices: Notices,
    progress: Progress,
    passage_chars: int | None = None,
) -> tuple[Jury, pl.DataFrame]:
    """With the `unknown` texts as they are read. `documents` are the known ones, with groups."""
    questions = _not_blank(unknown).with_columns(PLAIN_TEXT)
    alike, questions = _without_shared_passages(documents, questions, settings, notices)
    # Texts that differed only in their formatting are repeats now.
    alike = without_repeats(alike, notices, documents["author"])
    known = Known.of(alike, notices, passage_chars)
    jury = Jury(model, known, settings, lang, progress)
    notices += _about_the_known(model, documents, jury.tested["owner"].n_unique())
    notices += _about_the_unknown(unknown, questions, alike, known.shortest)
    return jury, questions


def _in_stretches(
    windows: Hearing, texts: pl.DataFrame, as_read: Callable[[pl.DataFrame], pl.DataFrame]
) -> tuple[Hearing, np.ndarray, ChangeTest]:
    """Of each stretch of one hand. Also gives each window's stretch, and the test of a change."""
    jury = windows.jury

    def as_windows(evidence: Evidence, texts: pl.Series, steps: int) -> Windows:
        return Windows(jury.logits(evidence), jury.probabilities(evidence), texts.to_numpy(), steps)

    held_out = as_windows(jury.held_out, jury.tested["owner"], 1)
    test = ChangeTest.on_known(held_out, jury.tested["label"].to_numpy())
    hands = test.hands(as_windows(windows.evidence, windows.questions["whole"], rolling.STEPS))
    spans, stretch_of = rolling.stretches_of(windows.questions, hands)
    while True:  # Each stretch is judged as a whole, and neighbours that get one answer are joined.
        heard = Hearing.of(jury, as_read(rolling.with_text(spans, texts)))
        best = heard.votes[0].argmax(1)[stretch_of]
        spans, stretch_of = rolling.stretches_of(windows.questions, best)
        if spans.height == heard.questions.height:
            return heard, stretch_of, test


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


def _about_the_known(model: StyleModel, documents: pl.DataFrame, n_tested: int) -> Notices:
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
    if n_tested < FEW_TESTS:
        notices.add(
            "few-tests",
            f"The accuracy and the probabilities rest on only {n_tested} held-out texts.",
            "Add known texts.",
            count=n_tested,
        )
    return notices


def _about_the_unknown(
    unknown: pl.DataFrame, questions: pl.DataFrame, documents: pl.DataFrame, shortest: float
) -> Notices:
    notices = Notices(telltale_marks(documents, questions))
    if blank := _ids(unknown.filter(IS_BLANK)):
        notices.add(
            "blank-texts", f"Blank texts get no answer: {some(blank, 10)}.", count=len(blank)
        )
    # A text may also be among them as the passages of a group.
    text = pl.col("text")
    starts = documents.drop_nulls("group")["text"].str.strip_chars().str.head(SHORTEST_COPY)
    starts = starts.filter(starts.str.len_chars() == SHORTEST_COPY)
    is_copy = text.is_in(documents["text"].implode()) | text.str.contains_any(
        pl.lit(starts).implode()
    )
    is_copy |= text.str.len_chars() < LEAST_OWN * _not_blank(unknown)["text"].str.len_chars()
    if copies := _ids(questions.filter(is_copy)):
        notices.add(
            "known-copies",
            f"These unknown texts are wholly or mostly among the known ones: {some(copies, 10)}.",
            count=len(copies),
        )
    faults = UsualWords(documents["text"]).faults_of(questions["text"])
    has_no_letters = (faults == SHORT) & ~questions["text"].str.contains(r"\pL")
    if foreign := _ids(questions.filter((faults == FOREIGN) | has_no_letters)):
        notices.add(
            "other-language",
            f"These texts are not in the language of the known ones: {some(foreign, 10)}.",
            "Their answers mean nothing.",
            count=len(foreign),
        )
    if short := _ids(questions.filter(text.str.len_chars() < shortest)):
        notices.add(
            "short-texts",
            f"These texts are far shorter than the known ones: {some(short, 10)}.",
            "The accuracy does not hold for them, and their probabilities are flattened.",
            count=len(short),
        )
    return notices
