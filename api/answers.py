"""Answers about your own texts. `model` is a trained model's name or folder, or a baseline.

With no model, `attribute` and `verify` use the best method that needs no training.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import polars as pl

from ..catalog.encoders import BEST_BASELINE
from ..errors import BlackgramError
from ..files import user_path
from ..settings import resolved
from ..settings.answers import AttributeSettings, ClassifierSettings, EmbedSettings, VerifySettings
from ..settings.training import OnDevice
from .base import Base, flat, with_settings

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
    @with_settings
    def embed(
        self,
        model: str | Path,
        *sources: "Source",
        out: str | Path | None = None,
        **settings: Unpack[EmbedSettings],
    ) -> "Embeddings":
        """Each text's style vector, in the result or, given `out`, in that file."""
        from ..answers import embedding, outputs
        from ..training.models.registry import load_model

        chosen = resolved(EmbedSettings, settings)
        path = None if out is None else outputs.target(out, self._warehouse, *sources)
        loaded = load_model(model, self._warehouse, chosen["device"])
        return embedding.embed(loaded, flat(sources), path, chosen, self._progress)

    @with_settings
    def attribute(
        self,
        model: str | Path | None = None,
        known: "Sources | None" = None,
        unknown: "Sources | None" = None,
        *,
        out: str | Path | None = None,
        **settings: Unpack[AttributeSettings],
    ) -> "Attribution":
        """The known authors, or the `top` ones, ranked with probabilities for each unknown text.

        `where` selects among the known rows, and `unknown_where` among the unknown.
        """
        from ..answers import attribution, outputs
        from ..etl.output.table_files import write_table

        if known is None or unknown is None:
            raise BlackgramError(
                "Attribution takes known and unknown texts.\nGive known= and unknown=."
            )
        chosen = resolved(AttributeSettings, settings)
        path = None if out is None else outputs.target(out, self._warehouse, known, unknown)
        loaded = self._model(model, chosen)
        found = attribution.attribute_sources(loaded, known, unknown, chosen, self._progress)
        if path is not None:
            write_table(path, [found.rows.to_arrow()])
        return found

    @with_settings
    def attribute_pan(
        self,
        model: str | Path | None,
        folder: str | Path,
        out: str | Path,
        **settings: Unpack[ClassifierSettings],
    ) -> "PanResult":
        """Answer a PAN collection's problems in the folder `out`, and score those with truth."""
        from ..answers.pan import attribute_collection

        chosen, paths = resolved(ClassifierSettings, settings), (user_path(folder), user_path(out))
        return attribute_collection(self._model(model, chosen), *paths, chosen, self._progress)

    @with_settings
    def verify(
        self,
        model: str | Path | None = None,
        pairs: "Records | Iterable[Sequence[str]] | None" = None,
        *,
        out: str | Path | None = None,
        truth: "Records | None" = None,
        calibrate_on: "Sources | None" = None,
        **settings: Unpack[VerifySettings],
    ) -> "Verification":
        """The probability, from even odds, that one author wrote both texts of each pair.

        `group_by` and the reading settings are for `calibrate_on`.
        """
        from ..answers import calibration, outputs, verification
        from ..answers.pairs import read_pairs, read_truth, score, unmatched_ids

        if pairs is None:
            raise BlackgramError("Verification takes pairs of texts.\nGive pairs=.")
        chosen, inputs = resolved(VerifySettings, settings), (pairs, truth, calibrate_on)
        path = None if out is None else outputs.answers_target(out, self._warehouse, *inputs)
        asked, true = read_pairs(pairs), None if truth is None else read_truth(truth)
        notes = unmatched_ids(asked, true) if true else []
        loaded = self._model(model, chosen)
        known = calibration.chosen_texts(loaded, calibrate_on, self._warehouse, chosen, notes)
        answers, calibrated, warnings = verification.verify(
            loaded,
            asked,
            known or self._warehouse,
            chosen,
            self._progress,
        )
        if path is not None:
            outputs.write_answers(path, answers)
        rows = pl.DataFrame({"id": list(map(str, answers)), "value": list(answers.values())})
        scores = score(answers, true) if true else None
        return verification.Verification(rows, calibrated, scores, notes + warnings)

    def score_answers(self, answers: "Records", truth: "Records") -> "VerificationScores":
        """PAN's measures of any system's answers. A pair with no answer counts as an abstention."""
        from ..answers.pairs import read_answers, read_truth, score, unmatched_ids

        given, true = read_answers(answers), read_truth(truth)
        unmatched_ids(given, true)
        return score(given, true)

    def _model(self, model: str | Path | None, settings: OnDevice) -> "StyleModel":
        from ..training.models.registry import load_model

        named = BEST_BASELINE if model is None else model
        return load_model(named, self._warehouse, settings["device"], as_given=True)
