"""A bag of n-grams, read in two ways whose vectors are joined.

The *sketch* weighs every feature by how well such features tell authors apart, and adds it, with a
random sign, to one of a few thousand slots. It keeps habits that no reference author has. The
*projection* learns a vector for each common feature, and so which habits go together.
"""

from typing import Any, Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from ...settings.training import FitSettings
from ..data.texts import Sample, Texts
from .base import Batch, Encoder, Recipe
from .features import FAMILIES, HASH_BITS, N_FEATURES, code_units, count_features, scrambled

# Set by judgement: no fitting is on record. AMPLE_AUTHORS is the size of the reference blog
# corpus in docs/results.md.
COMMON_FEATURES = 65_536
SKETCH_WIDTH = 4096
PROJECTION_WIDTH = 256
PROJECTION_SHARE = 0.25  # of the cosine of two vectors
AMPLE_AUTHORS = 600  # with fewer, the projection carries over less well and gets a smaller share
RARITIES = 16  # classes of a family's features, by the logarithm of their document frequency
N_CLASSES = len(FAMILIES) * RARITIES
FEWEST_AUTHORS = 3  # a feature that fewer use stands in for those of authors not yet seen
SOFTMAX_SCALE = 12
WEIGHT_RATE = 8  # times the projection's learning rate
WEIGHT_DECAY = 0.1  # draws a common feature's weight back to its class's
MOMENTUM = 0.2
# A class's first weight is about its IDF, which falls by ln 2 as the frequency doubles.
RAREST_IDF, IDF_STEP = 12.5, 0.72
FIRST_LOG_SCALE = 3.0  # the contrastive loss starts at a temperature of 1/20
# Standard deviations of the first weights: small, so that what is learned soon outweighs them.
PROJECTION_NOISE, CENTRE_NOISE = 0.005, 0.05
NO_CHANCE = -1e4  # a logit that half precision can still hold
MOST_COUNTED_WINDOWS = 1000  # of an author: a whole novel tells little more
SPARSE_PARTS = ("indices", "indptr", "data")


class BagEncoder(Encoder):
    kind = "bag"
    longest_window = 20_000
    attended_at_once = 250_000  # each distinct token is weighed once
    recipe = Recipe(
        window=1500,
        batch_size=512,
        learning_rate=5e-3,
        longest_epoch=60,
        decay=True,
        sampling="balanced",
        per_author=4,
        units_per_token=Recipe.CHARS_PER_TOKEN,
    )
    common: Tensor
    classes: Tensor
    idf: Tensor
    sketch_mean: Tensor

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        n_common, projection_width = config["n_common"], config["projection_width"]
        n_authors, self.width = config["n_authors"], config["sketch_width"] + projection_width
        self.register_buffer("common", torch.zeros(n_common, dtype=torch.int64))
        self.register_buffer("classes", torch.zeros(N_FEATURES, dtype=torch.uint8))
        self.register_buffer("idf", torch.ones(n_common))
        self.register_buffer("sketch_mean", torch.zeros(config["sketch_width"]))
        # A feature's log weight is its class's, plus its own if it is common.
        first_weights = RAREST_IDF - IDF_STEP * (torch.arange(N_CLASSES) % RARITIES)
        self.class_weights = nn.Parameter(first_weights.log())
        self.own_weights = nn.Parameter(torch.zeros(n_common))
        self.log_scale = nn.Parameter(torch.tensor(FIRST_LOG_SCALE))
        self.projection = nn.Parameter(torch.empty(n_common, projection_width))
        self.standardise = nn.BatchNorm1d(projection_width, affine=False, momentum=MOMENTUM)
        self.centres = nn.Parameter(torch.empty(n_authors, projection_width))
        self.register_load_state_dict_post_hook(BagEncoder.index_features)

    @classmethod
    def create(cls, settings: FitSettings, sample: Sample) -> Self:
        if cls.kind not in sample.counted:
            sample.counted[cls.kind] = _shared_features(sample, cls.recipe.window)
        shared, n_windows, total = sample.counted[cls.kind]
        common, n_sampled = shared[:COMMON_FEATURES], len(np.unique(sample.authors))
        encoder = cls(
            {
                "n_common": len(common),
                "n_authors": sample.n_authors,
                "sketch_width": SKETCH_WIDTH,
                "projection_width": PROJECTION_WIDTH,
                "projection_share": PROJECTION_SHARE * min(1, n_sampled / AMPLE_AUTHORS) ** 0.5,
            }
        )
        # Drawn here, so that loading a model need not draw what it overwrites.
        encoder.projection.data.normal_().mul_(PROJECTION_NOISE)
        encoder.centres.data.normal_().mul_(CENTRE_NOISE)
        classes = encoder.classes.numpy()
        classes[:] = np.arange(0, N_CLASSES, RARITIES, dtype=np.uint8).repeat(1 << HASH_BITS)
        # Class 0 is for features that few authors use; the last is for those in most windows.
        rarities = np.log2(n_windows / total) + RARITIES - 0.5
        classes[shared] += rarities.clip(1, RARITIES - 1).astype(np.uint8)
        encoder.common.copy_(torch.from_numpy(common))
        encoder.idf.copy_(torch.from_numpy(np.sqrt(1 + np.log(total / n_windows[: len(common)]))))
        encoder.index_features()
        return encoder

    def index_features(self, *_: object) -> None:
        """A feature's row among the weights: the classes' come first, then the common features'."""
        self._rows = self.classes.cpu().numpy().astype(np.int32)
        self._rows[self.common.cpu().numpy()] = N_CLASSES + np.arange(len(self.common))
        self._idf = self.idf.cpu().numpy().copy()  # a view would dangle if torch moved the tensor

    def parameter_groups(self, learning_rate: float) -> list[dict[str, Any]]:
        fast = WEIGHT_RATE * learning_rate
        return [
            {"params": [self.projection, self.centres]},
            {"params": [self.own_weights], "lr": fast, "weight_decay": WEIGHT_DECAY},
            {"params": [self.class_weights, self.log_scale], "lr": fast},
        ]

    def encode(self, texts: Texts) -> list[np.ndarray]:
        return [code_units(string) for string in texts.strings]

    def collate(self, windows: list[np.ndarray]) -> Batch:
        found = count_features(windows)
        rows, hashes = self._rows.take(found.features), scrambled(found.features.view(np.uint32))
        values = 1 + np.log(found.counts, dtype=np.float32)
        width = self.config["sketch_width"]
        arrays = {
            "rows": rows.astype(np.int64),
            "slots": (found.windows * width + hashes.view(np.int32) % width).astype(np.int64),
            "signed_values": np.copysign(values, hashes.view(np.int32), dtype=np.float32),
        }
        common = np.flatnonzero(rows >= N_CLASSES)
        owners, columns = found.windows.take(common), rows.take(common) - N_CLASSES
        offsets = np.searchsorted(owners, np.arange(len(windows) + 1))
        tfidf = sparse.csr_matrix(
            (values.take(common) * self._idf.take(columns), columns, offsets),
            (len(windows), len(self._idf)),
        )
        lengths = np.sqrt(np.bincount(owners, tfidf.data**2)).astype(np.float32)
        tfidf.data /= lengths.take(owners)
        for name, matrix in (("tfidf", tfidf), ("transposed", tfidf.tocsc())):
            arrays |= {f"{name}.{part}": getattr(matrix, part) for part in SPARSE_PARTS}
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    def _weighted(self, batch: Batch) -> Tensor:
        own = self.own_weights + self.class_weights.gather(0, self.classes[self.common].long())
        weights = torch.cat([self.class_weights, own]).exp()
        return weights.gather(0, batch["rows"]) * batch["signed_values"]

    def _sketch(self, batch: Batch) -> Tensor:
        n_windows = len(batch["tfidf.indptr"]) - 1
        slots = self.sketch_mean.new_zeros(n_windows * len(self.sketch_mean))
        sums = slots.scatter_add(0, batch["slots"], self._weighted(batch))
        return sums.view(-1, len(self.sketch_mean))

    def _parts(self, batch: Batch) -> tuple[Tensor, Tensor]:
        sketch = functional.normalize(self._sketch(batch))
        mean = self.sketch_mean
        if self.training:
            mean = sketch.mean(0)
            self.sketch_mean.lerp_(mean.detach(), MOMENTUM)
        projected = self.standardise(Project.apply(self.projection, batch))
        return functional.normalize(sketch - mean), functional.normalize(projected)

    @torch.no_grad()
    def centred_sketches(self, batch: Batch) -> Tensor:
        """As they would be outside training."""
        return functional.normalize(functional.normalize(self._sketch(batch)) - self.sketch_mean)

    def vectors(self, batch: Batch) -> Tensor:
        sketch, projected = self._parts(batch)
        share = self.config["projection_share"]
        return torch.cat([(1 - share) ** 0.5 * sketch, share**0.5 * projected], 1)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        sketch, projected = self._parts(batch)
        scores = SOFTMAX_SCALE * projected @ functional.normalize(self.centres).T
        loss = functional.cross_entropy(scores, batch["authors"])
        if self.training:
            loss = loss + self._contrastive_loss(sketch, batch["authors"], batch["documents"])
        return loss, scores

    def _contrastive_loss(self, vectors: Tensor, authors: Tensor, documents: Tensor) -> Tensor:
        """Each window should pick out those from its author's other documents."""
        same_document = documents[:, None] == documents
        similarities = (vectors @ vectors.T).float() * self.log_scale.exp()
        chances = similarities.masked_fill(same_document, NO_CHANCE).log_softmax(1)
        wanted = (authors[:, None] == authors) & ~same_document
        return -(chances * wanted).sum() / wanted.sum().clamp(min=1)

    def attention(self, tokens: list[list[str]]) -> list[np.ndarray]:
        """There is no attention layer: this is the length of each token's own sketch."""
        places: dict[str, int] = {}
        texts = [[places.setdefault(token, len(places)) for token in text] for text in tokens]
        batch = self.placed(self.collate([code_units(token) for token in places]))
        owners = batch["slots"] // len(self.sketch_mean)
        squares = self.idf.new_zeros(len(places)).scatter_add(0, owners, self._weighted(batch) ** 2)
        lengths = squares.sqrt().cpu().numpy()
        return [lengths[text] for text in texts]


class Project(torch.autograd.Function):
    """The batch's sparse TF-IDF matrix times a table.

    EmbeddingBag's own backward pass sorts every index. Multiplying by the transpose, which a
    background thread has made, is faster.
    """

    @staticmethod
    def forward(context: Any, table: Tensor, batch: Batch) -> Tensor:
        context.batch = batch
        return _product(batch, "tfidf", table)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _product(context.batch, "transposed", gradients[0]), None


def _product(batch: Batch, matrix: str, dense: Tensor) -> Tensor:
    indices, offsets, values = (batch[f"{matrix}.{part}"] for part in SPARSE_PARTS)
    return functional.embedding_bag(
        indices,
        dense.detach().contiguous(),
        offsets,
        mode="sum",
        per_sample_weights=values,
        include_last_offset=True,
    )


def _shared_features(sample: Sample, window: int) -> tuple[np.ndarray, np.ndarray, int]:
    """Those of several authors, commonest first; how many windows have each; and of how many."""
    n_authors, n_windows = np.zeros(N_FEATURES, np.int32), np.zeros(N_FEATURES, np.int32)
    total = 0
    for author in (authors := np.unique(sample.authors)):
        texts = (
            code_units(sample.texts.strings[row])
            for row in np.flatnonzero(sample.authors == author)
        )
        windows = [
            units[start : start + window]
            for units in texts
            for start in range(0, len(units), window)
        ]
        windows = windows[:: 1 + len(windows) // MOST_COUNTED_WINDOWS]
        features, counts = np.unique(count_features(windows).features, return_counts=True)
        n_authors[features] += 1
        n_windows[features] += counts
        total += len(windows)
    shared = np.flatnonzero(n_authors >= min(FEWEST_AUTHORS, len(authors)))
    shared = shared[np.lexsort((-n_windows[shared], -n_authors[shared]))]
    return shared, n_windows[shared], total
