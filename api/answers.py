"""Answers about your own texts. `model` is a trained model's name or folder, or a baseline."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import polars as pl

from ..files import user_path
from ..settings.answers import AttributeSettings
from ..settings.etl import ReadKeywords, ReadSettings, check_range
from .base import Base

if TYPE_CHECKING:
    from ..answers.attribution import Attribution
    from ..answers.documents import Sources
    from ..answers.embedding import Embeddings
    from ..answers.pairs import Records, VerificationScores
    from ..answers.pan import PanResult
    from ..answers.verification import Verification
    from ..etl.readers import Source
    from ..training.data.texts import StyleModel


class AnswerMethods(Base):
    def embed(
        self,
        model: str | Path,
        *sources: Source,
        out: str | Path | None = None,
        lang: str | None = None,
        device: str = "auto",
        **reading: Unpack[ReadKeywords],
    ) -> Embeddings:
        """Each text's style vector, in the result or, given `out`, in that file."""
        from ..answers import documents, embedding, outputs

        flat = [one for source in sources for one in documents.as_list(source)]
        path = None if out is None else outputs.target(out, self._warehouse, flat)
        loaded = self._style_model(model, device)
        return embedding.embed(loaded, flat, ReadSettings(**reading), path, lang, self._progress)

    def attribute(
        self,
        model: str | Path,
        known: Sources,
        unknown: Sources,
        *,
        out: str | Path | None = None,
        top: int | None = None,
        ngrams: bool | None = None,
        open_set: bool = False,
        stranger_prior: float = AttributeSettings.stranger_prior,
        group_by: str | None = None,
        unknown_where: str | None = None,
        lang: str | None = None,
        device: str = "auto",
        **reading: Unpack[ReadKeywords],
    ) -> Attribution:
        """The known authors, or the `top` ones, ranked with probabilities for each unknown text.

        `where` selects among the known rows, and `unknown_where` among the unknown.
        """
        from ..answers import attribution, documents, outputs

        settings = AttributeSettings(ngrams, open_set, stranger_prior)
        if top is not None:
            check_range("--top", top, 1)
        path = None if out is None else outputs.target(out, self._warehouse, known, unknown)
        loaded, of_known = self._style_model(model, device), ReadSettings(**reading)
        of_unknown = replace(of_known, author_column=None, author_pattern=None, where=unknown_where)
        notes: list[str] = []
        labelled = documents.labelled_documents(known, of_known, group_by, notes)
        asked = documents.unknown_documents(unknown, of_unknown, notes)
        found = attribution.attribute(loaded, labelled, asked, settings, lang, self._progress)
        rows = found.rows if top is None else found.rows.filter(pl.col("rank") <= top)
        if path is not None:
            outputs.write_frames(path, [rows])
        return replace(found, rows=rows, warnings=notes + found.warnings)

    def attribute_pan(
        self,
        model: str | Path,
        folder: str | Path,
        out: str | Path,
        *,
        ngrams: bool | None = None,
        open_set: bool = False,
        stranger_prior: float = AttributeSettings.stranger_prior,
        device: str = "auto",
    ) -> PanResult:
        """Answer a PAN collection's problems in the folder `out`, and score those with truth."""
        from ..answers.pan import attribute_collection

        return attribute_collection(
            self._style_model(model, device),
            user_path(folder),
            user_path(out),
            AttributeSettings(ngrams, open_set, stranger_prior),
            self._progress,
        )

    def verify(
        self,
        model: str | Path,
        pairs: Records | Iterable[Sequence[str]],
        *,
        out: str | Path | None = None,
        truth: Records | None = None,
        calibrate_on: Sources | None = None,
        group_by: str | None = None,
        abstain: float = 0,
        lang: str | None = None,
        device: str = "auto",
        **reading: Unpack[ReadKeywords],
    ) -> Verification:
        """The probability, from even odds, that one author wrote both texts of each pair.

        `group_by` and the reading settings are for `calibrate_on`.
        """
        from ..answers import calibration, outputs, verification
        from ..answers.pairs import read_pairs, read_truth, score, unmatched_ids

        check_range("--abstain", abstain, 0, 0.5)
        inputs = pairs, truth, calibrate_on
        path = None if out is None else outputs.answers_target(out, self._warehouse, *inputs)
        asked, true = read_pairs(pairs), None if truth is None else read_truth(truth)
        notes = unmatched_ids(asked, true) if true else []
        loaded = self._style_model(model, device)
        known = calibration.chosen_texts(
            loaded, calibrate_on, self._warehouse, ReadSettings(**reading), group_by, notes
        )
        answers, calibrated, warnings = verification.verify(
            loaded, asked, known or self._warehouse, abstain, lang, self._progress
        )
        if path is not None:
            outputs.write_answers(path, answers)
        rows = pl.DataFrame({"id": list(map(str, answers)), "value": list(answers.values())})
        scores = score(answers, true) if true else None
        return verification.Verification(rows, calibrated, scores, notes + warnings)

    def score_answers(self, answers: Records, truth: Records) -> VerificationScores:
        """PAN's measures of any system's answers. A pair with no answer counts as an abstention."""
        from ..answers.pairs import read_answers, read_truth, score, unmatched_ids

        given, true = read_answers(answers), read_truth(truth)
        unmatched_ids(given, true)
        return score(given, true)

    def _style_model(self, model: str | Path, device: str) -> StyleModel:
        from ..training.models.registry import load_model

        return load_model(model, self._warehouse, device)
