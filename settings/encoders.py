"""The encoders that can be trained, and the baselines that need no training."""

from dataclasses import dataclass

# By the `kind` that a model's folder records.
KINDS = {
    "bag": "training.encoders.bag:BagEncoder",
    "sna": "training.encoders.sna:SnaEncoder",
    "style": "training.encoders.style:StyleEncoder",
    "style-plus": "training.encoders.style_plus:StylePlusEncoder",
    "transformer": "training.encoders.huggingface:TransformerEncoder",
}
BASELINES = {
    "char-ngrams": "training.models.baselines:CharNgrams",
    "cosine-delta": "training.models.baselines:CosineDelta",
    "masked-ngrams": "training.models.baselines:MaskedNgrams",
}
BEST_BASELINE = "masked-ngrams"  # for a user who names no model
MODEL_NAMES = f"A trained or Hugging Face model's name or folder, or: {', '.join(BASELINES)}."


@dataclass(frozen=True)
class EncoderChoice:
    kind: str
    reads_vectors: bool = False  # whether --vectors may give it word vectors
    reads_sources: bool = False  # whether it learns from --source-column
    pretrained: str | None = None  # a Hugging Face name or folder


ENCODERS = {
    "bag": EncoderChoice("bag"),
    "style": EncoderChoice("style", reads_sources=True),
    "style-plus": EncoderChoice(
        "style-plus", reads_sources=True, pretrained="distilbert/distilroberta-base"
    ),
    "sna": EncoderChoice("sna", reads_vectors=True),
    "sna-small": EncoderChoice("sna", reads_vectors=True),
    "sna-whole": EncoderChoice("sna", reads_vectors=True),
    "distilbert": EncoderChoice("transformer", pretrained="distilbert/distilbert-base-uncased"),
}
ENCODER_NAMES = f"{', '.join(ENCODERS)}, or a Hugging Face name or folder"


def encoder_named(name: str) -> EncoderChoice:
    return ENCODERS.get(name) or EncoderChoice("transformer", pretrained=name)
