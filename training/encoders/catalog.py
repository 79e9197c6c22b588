"""Finding an encoder's class."""

from .bag import BagEncoder
from .base import Encoder
from .huggingface import TransformerEncoder
from .sna import SIZES, SnaEncoder

KINDS: dict[str, type[Encoder]] = {
    BagEncoder.kind: BagEncoder,
    SnaEncoder.kind: SnaEncoder,
    TransformerEncoder.kind: TransformerEncoder,
}


def encoder_class(name: str) -> type[Encoder]:
    """The class for `--encoder`. A name that is not ours is taken for a Hugging Face model's."""
    if name in SIZES:
        return SnaEncoder
    return BagEncoder if name == BagEncoder.kind else TransformerEncoder
