"""An encoder that must know an author on another topic, among others who write on this one.

Its vector joins the *habits* of a masked text to a bag encoder's vector, which sees every word. How
much each counts is learned too, for each kind of text.
"""

from dataclasses import asdict, fields, replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...settings.training import FitSettings
from ..data.texts import Sample, Texts
from .bag import FIRST_LOG_SCALE, NO_CHANCE, WEIGHT_RATE, BagEncoder
from .base import Batch, Encoder, Recipe
from .features import HASH_BITS
from .habits import HABITS, count_habits, count_words, rates
from .registers import GATE_FEATURES, LENGTHS, N_KINDS, Usage, kinds_of

RARITIES = 8  # classes of a family's habits, by the logarithm of their spread
WEIGHT_DECAY = 0.5  # draws a habit's weight back to its class's
# A pair starts ahead by these logits, so the loss dwells on rivals who are near in topic or source,
# and on an author's own texts that are far.
TOPIC_LEAD, SOURCE_LEAD = 25, 5
NEAREST_TOPIC = 0.4  # as a cosine of TF-IDF; and at NEAR_COPY a pair teaches nothing
NEAR_COPY = 0.6
COMMONEST_TOPIC_WORD = 0.2  # the share of windows that it may be in
JOINED_SHARE = 0.25  # of the rivals, whom the bag reads too: it takes longer over a text
SHARPNESS = 2  # the shares are learned among few rivals, which leaves them too even
BAG_GAIN = 1.6  # once it is centred. From the validation sets.
PROLIFIC = 0.2  # of the most documents that count; the bag's features are those authors'


class StyleEncoder(Encoder):
    kind = "style"
    longest_window = BagEncoder.longest_window
    recipe = replace(
        BagEncoder.recipe, batch_size=768, epochs=5, longest_epoch=100, sampling="rivals"
    )
    habits: Tensor
    habit_spread: Tensor

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        n_habits, self.bag = config["n_habits"], BagEncoder(config["bag"])
        self.width = n_habits + self.bag.width
        for name, empty in {
            "function_words": torch.zeros(config["n_function_words"], dtype=torch.int64),
            "word_spread": torch.zeros(1 << HASH_BITS),
            "habits": torch.zeros(n_habits, dtype=torch.int64),
            "habit_spread": torch.ones(n_habits),
            "deviations": torch.ones(n_habits),
            "gate": torch.zeros(1 + min(n_habits, GATE_FEATURES)),
            "means": torch.zeros(N_KINDS, n_habits),
        }.items():
            self.register_buffer(name, empty)
        # A log weight is a sum of rows: one for all texts, the registers', and the lengths'.
        self.class_weights = nn.Parameter(torch.zeros(3 + len(LENGTHS), len(HABITS) * RARITIES))
        self.own_weights = nn.Parameter(torch.zeros(3, n_habits))
        self.bag_logits = nn.Parameter(torch.zeros(N_KINDS))
        self.log_scales = nn.Parameter(torch.full((2, N_KINDS), FIRST_LOG_SCALE))
        self.register_load_state_dict_post_hook(StyleEncoder.keep_usage)

    @classmethod
    def create(cls, settings: FitSettings, sample: Sample) -> Self:
        usage = Usage.of(sample, Recipe.rival_chances(sample.n_documents))
        chances = Recipe.author_chances(sample.n_documents)
        rows = np.flatnonzero((chances >= PROLIFIC * chances.max())[sample.authors])
        texts = Texts(sample.texts.strings[row] for row in rows)
        bag = BagEncoder.create(
            settings, replace(sample, texts=texts, authors=sample.authors[rows])
        )
        sizes = {"n_habits": len(usage.habits), "n_function_words": len(usage.function_words)}
        encoder = cls(sizes | {"bag": bag.config, "adapts": True})
        encoder.bag = bag
        for name, values in asdict(usage).items():
            encoder.get_buffer(name).copy_(torch.from_numpy(values))
        encoder.keep_usage()
        return encoder

    def keep_usage(self, *_: object) -> None:
        """Batches are made on the CPU."""
        buffers = {one.name: self.get_buffer(one.name) for one in fields(Usage)}
        self._usage = Usage(**{name: one.cpu().numpy().copy() for name, one in buffers.items()})

    def parameter_groups(self, learning_rate: float) -> list[dict[str, Any]]:
        fast = WEIGHT_RATE * learning_rate
        return [
            *self.bag.parameter_groups(learning_rate),
            {"params": [self.own_weights], "lr": fast, "weight_decay": WEIGHT_DECAY},
            {"params": [self.class_weights, self.bag_logits, self.log_scales], "lr": fast},
        ]

    def adaptation(self) -> tuple[int, np.ndarray] | None:
        if not self.config.get("adapts"):  # saved models' scores and answers stay what they were
            return None
        return len(self.habits), np.repeat([1, BAG_GAIN], [len(self.habits), self.bag.width])

    def encode(self, texts: Texts) -> list[np.ndarray]:
        return self.bag.encode(texts)

    def collate(self, windows: list[np.ndarray]) -> Batch:
        return self.bag.collate(windows) | self._collated_habits(windows)

    def collate_training(self, windows: list[np.ndarray]) -> Batch:
        n_balanced, n_rivals = Recipe.parts(len(windows))
        rivals = windows[-n_rivals:]
        joined = self.bag.collate(rivals[: max(2, int(JOINED_SHARE * n_rivals))])
        return (
            self.bag.collate(windows[:n_balanced])
            | self._collated_habits(rivals)
            | {f"joined.{name}": tensor for name, tensor in joined.items()}
            | {"topic_cosines": self._topic_cosines(rivals)}
        )

    def _collated_habits(self, windows: list[np.ndarray]) -> Batch:
        usage = self._usage
        found = rates(count_habits(windows, usage.function_words), usage.habits)
        kinds = kinds_of(found, np.array(list(map(len, windows))), usage.gate)
        scores = (found - kinds @ usage.means) / usage.deviations
        return {"scores": torch.from_numpy(scores), "kinds": torch.from_numpy(kinds)}

    def _topic_cosines(self, windows: list[np.ndarray]) -> Tensor:
        words = count_words(windows)
        spread = self._usage.word_spread[words.indices]
        idf = -np.log(spread + 3e-4) * (spread < COMMONEST_TOPIC_WORD)
        words.data = (1 + np.log(words.data)) * idf
        words.eliminate_zeros()
        products = (words @ words.T).toarray()
        lengths = np.sqrt(products.diagonal()).clip(min=1e-9)
        return torch.from_numpy(products / lengths / lengths[:, None])

    def _habit_vectors(self, batch: Batch) -> Tensor:
        kinds = batch["kinds"].view(-1, 2, len(LENGTHS))
        rows = torch.cat([torch.ones_like(kinds[:, 0, :1]), kinds.sum(2), kinds.sum(1)], 1)
        rarities = (self.habit_spread.log2() + RARITIES).clamp(0, RARITIES - 1).long()
        classes = (self.habits >> HASH_BITS) * RARITIES + rarities
        logs = rows @ self.class_weights[:, classes] + rows[:, :3] @ self.own_weights
        return functional.normalize(batch["scores"] * logs.float().exp())

    def _bag_shares(self, kinds: Tensor, sharpness: float = 1) -> Tensor:
        return (sharpness * kinds @ self.bag_logits).float().sigmoid()[:, None]

    def _shares_in_use(self, kinds: Tensor) -> Tensor:
        """Two texts of a few sentences share words mostly when they share a topic.

        Rivals who are drawn at random seldom do, so training cannot learn that.
        """
        shortness = kinds[:, :: len(LENGTHS)].sum(1, keepdim=True)
        return self._bag_shares(kinds, SHARPNESS) * (1 - shortness).clamp(min=0) ** 3

    def vectors(self, batch: Batch) -> Tensor:
        shares = self._shares_in_use(batch["kinds"])
        return _joined(self._habit_vectors(batch), self.bag.vectors(batch), shares)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        if not self.training:
            return self.bag(batch)
        n_balanced, n_rivals = Recipe.parts(len(batch["authors"]))
        loss, scores = self.bag(
            batch | {name: batch[name][:n_balanced] for name in ("authors", "documents")}
        )
        habits = self._habit_vectors(batch)
        own = {name.removeprefix("joined."): batch[name] for name in batch if "joined." in name}
        sketches = self.bag.centred_sketches(own)
        # Only the shares learn from this. The projection is left out: it knows these very authors.
        some = slice(len(sketches))
        joined = _joined(habits[some].detach(), sketches, self._bag_shares(batch["kinds"][some]))
        for vectors, log_scales in zip((habits, joined), self.log_scales, strict=True):
            loss = loss + _rivals_loss(vectors, batch, n_rivals, log_scales)
        return loss, scores

    def attention(self, tokens: list[list[str]]) -> list[np.ndarray]:
        """The bag's for its share. The habits see where every word stands, so theirs is even."""
        texts = Texts(" ".join(text) for text in tokens)
        kinds = self.placed(self._collated_habits(self.encode(texts)))["kinds"]
        shares = self._shares_in_use(kinds).ravel().tolist()
        return [
            share * weights / weights.sum() + (1 - share) / len(weights)
            for share, weights in zip(shares, self.bag.attention(tokens), strict=True)
        ]


def _joined(habits: Tensor, bag: Tensor, shares: Tensor) -> Tensor:
    return torch.cat([(1 - shares).sqrt() * habits, shares.sqrt() * bag], 1)


def _rivals_loss(vectors: Tensor, batch: Batch, n_rivals: int, log_scales: Tensor) -> Tensor:
    """Each of an author's other texts should be nearer than all of the other authors' texts."""
    some = slice(len(vectors))
    labels = (batch[name][-n_rivals:][some] for name in ("authors", "documents", "sources"))
    same_author, same_document, same_source = (one[:, None] == one for one in labels)
    topics = batch["topic_cosines"][some, some]
    scales = (batch["kinds"][some] @ log_scales).float().exp()[:, None]
    logits = (vectors @ vectors.T).float() * scales
    logits = logits + TOPIC_LEAD * topics.clamp(max=NEAREST_TOPIC) + SOURCE_LEAD * same_source
    rivals = logits.masked_fill(same_author, NO_CHANCE).logsumexp(1, keepdim=True)
    wanted = same_author & same_source & ~same_document & (topics < NEAR_COPY)
    return (functional.softplus(rivals - logits) * wanted).sum() / wanted.sum().clamp(min=1)
