"""Answers about your own texts. `model` is a trained model's name or folder, or a baseline.

With no model, `attribute` and `verify` use the best method that needs no training.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ..errors import BlackgramError
from ..files import user_path
from ..settings import resolved
from ..settings.answers import AttributeSettings, ClassifierSettings, EmbedSettings, VerifySettings
from ..settings.encoders import BEST_BASELINE
from ..settings.training import OnDevice
from .base import Base, flat, with_settings

if TYPE_CHECKING:
    from ..answers.attribute.attribution import Attribution
    from ..answers.attribute.pan import PanResult
    from ..answers.documents import Sources
    from ..answers.embedding import Embeddings
    from ..answers.verify.pairs import Records, VerificationScores
    from ..answers.verify.verification import Verification
    from ..etl.readers import Source
    from ..reports.destination import Destination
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
        html: str | Path | None = None,
        figures: str | Path | None = None,
        **settings: Unpack[AttributeSettings],
    ) -> "Attribution":
        """The known authors, or the `top` ones, ranked with probabilities for each unknown text.

        `where` selects among the known rows, and `unknown_where` among the unknown. `html` is a
        report, and `figures` a folder for its pictures and tables.
        """
        from ..answers import outputs
        from ..answers.attribute import attribution
        from ..etl.output.table_files import write_table

        if known is None or unknown is None:
            raise BlackgramError(
                "Attribution takes known and unknown texts.\nGive known= and unknown=."
            )
        chosen = resolved(AttributeSettings, settings)
        path = None if out is None else outputs.target(out, self._warehouse, known, unknown)
        destination = self._destination("attribution", html, figures, path, known, unknown)
        loaded = self._model(model, chosen)
        found = attribution.attribute_sources(loaded, known, unknown, chosen, self._progress)
        if destination:
            from ..reports.attribution import page_values, pictures

            destination.write(pictures(found), **page_values(found))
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
        from ..answers.attribute.pan import attribute_collection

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
        known: "Sources | None" = None,
        unknown: "Sources | None" = None,
        html: str | Path | None = None,
        figures: str | Path | None = None,
        **settings: Unpack[VerifySettings],
    ) -> "Verification":
        """The probability, from even odds, that one author wrote both texts of each pair.

        In place of `pairs`, give one suspect's `known` texts and an `unknown` one. `group_by` and
        the reading settings are for `calibrate_on`.
        """
        from ..answers import outputs
        from ..answers.verify import calibration, suspect, verification
        from ..answers.verify.pairs import read_pairs, read_truth, score, unmatched_ids

        if [known is None, unknown is None] != [pairs is not None] * 2:
            raise BlackgramError(
                "Verification takes pairs of texts, or one suspect.\n"
                "Give pairs=, or both known= and unknown=."
            )
        chosen, inputs = (
            resolved(VerifySettings, settings),
            (pairs, truth, calibrate_on, known, unknown),
        )
        path = None if out is None else outputs.answers_target(out, self._warehouse, *inputs)
        destination = self._destination("verification", html, figures, path, *inputs)
        asked = {} if pairs is None else read_pairs(pairs)
        true = None if truth is None else read_truth(truth)
        notes = unmatched_ids(asked, true) if true else []
        loaded = self._model(model, chosen)
        others = calibration.chosen_texts(
            loaded, calibrate_on, self._warehouse, chosen, notes, pairs is None
        )
        rest = others or self._warehouse, chosen, self._progress
        if pairs is None:
            found = suspect.verify_suspect(loaded, known, unknown, *rest)
        else:
            found = verification.verify(loaded, asked, *rest)
        answers = dict(zip(asked or found.rows["id"], found.rows["value"], strict=True))
        found = replace(
            found, scores=score(answers, true) if true else None, warnings=notes + found.warnings
        )
        if destination:
            from ..reports.verification import page_values, pictures

            destination.write(pictures(found), **page_values(found))
        if path is not None:
            outputs.write_answers(path, answers)
        return found

    def score_answers(self, answers: "Records", truth: "Records") -> "VerificationScores":
        """PAN's measures of any system's answers. A pair with no answer counts as an abstention."""
        from ..answers.verify.pairs import read_answers, read_truth, score, unmatched_ids

        given, true = read_answers(answers), read_truth(truth)
        unmatched_ids(given, true)
        return score(given, true)

    def _destination(
        self,
        report: str,
        html: str | Path | None,
        figures: str | Path | None,
        out: Path | None,
        *inputs: Any,
    ) -> "Destination | None":
        if html is None and figures is None:
            return None
        from ..answers.documents import as_list
        from ..reports.destination import Destination

        sources = [one for given in inputs for one in as_list(given)]
        return Destination.checked(report, html, figures, self._warehouse, sources, out)

    def _model(self, model: str | Path | None, settings: OnDevice) -> "StyleModel":
        from ..training.models.registry import load_model

        named = BEST_BASELINE if model is None else model
        return load_model(named, self._warehouse, settings["device"], as_given=True)
