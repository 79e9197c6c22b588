"""A trained model as a module of sentence-transformers."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import torch
from sentence_transformers.base.modules import InputModule

from ..data.texts import Texts
from .trained import TrainedModel

HUB_OPTIONS = ("token", "cache_folder", "revision", "local_files_only")


class StyleModule(InputModule):
    """It gives the vectors of `blackgram embed`, and no gradients.

    >>> SentenceTransformer(modules=[StyleModule.load("blackgram.models/first")])
    """

    __module__ = "blackgram"  # which `save` records, so this file is free to move
    max_seq_length = None  # it reads the whole text

    def __init__(self, model: TrainedModel) -> None:
        super().__init__()
        self.model = model
        self.encoder = model.encoder  # so that it moves to the device

    @classmethod
    def load(cls, source: str | Path, subfolder: str = "", **options: Any) -> Self:
        folder = Path(source, subfolder)
        if not folder.is_dir() and options:  # sentence-transformers found it on the Hub
            hub = {name: options[name] for name in HUB_OPTIONS}
            folder = Path(cls.load_dir_path(source, subfolder, **hub))
        return cls(TrainedModel.load(folder, "cpu"))

    def save(self, folder: str, **_: Any) -> None:
        with TemporaryDirectory(dir=folder) as scratch:
            self.model.save(Path(folder), Path(scratch))

    def preprocess(self, texts: Sequence[str], prompt: str | None = None, **_: Any) -> Any:
        return {"texts": [(prompt or "") + text for text in texts]}

    def forward(self, features: dict[str, Any], **_: Any) -> dict[str, Any]:
        vectors = torch.from_numpy(self.model.embed(Texts(features["texts"])))
        return features | {"sentence_embedding": vectors.to(next(self.parameters()))}

    def get_embedding_dimension(self) -> int:
        return self.encoder.width
