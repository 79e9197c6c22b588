"""The training loop: steps, validation, early stopping and checkpoints."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator

from ...errors import BlackgramError
from ...progress import Progress
from ..encoders.base import Batch, Encoder, are_finite
from .batches import Documents, Windows, plan_epoch, plan_validation, prefetched
from .checkpoint import State, Tally, load_checkpoint, save_checkpoint, trained_weights
from .devices import summed

CHECKPOINT_SECONDS = 2  # between two, at the least
CHECKPOINT_SHARE = 0.03  # of the time, at the most
CHECKPOINT_RATE = 30_000_000  # weights a second: a guess, until one has been timed
MOST_GRADIENT_NORM = 1.0
WARM_UP = 0.02  # of the steps
DIVERGED = "The loss is no longer a number.\nLower --learning-rate."


@dataclass(frozen=True)
class Schedule:
    steps: int
    steps_per_epoch: int
    patience: int
    seed: int
    deadline: float  # on the monotonic clock
    validation_deadline: float


class Loop:
    def __init__(
        self,
        encoder: Encoder,
        training: Documents,
        validation: Documents | None,  # a process's share may be empty
        schedule: Schedule,
        accelerator: Accelerator,
        checkpoint: Path,
    ) -> None:
        self.encoder, self.training, self.validation = encoder, training, validation
        self.schedule, self.accelerator, self.checkpoint = schedule, accelerator, checkpoint
        # This also moves the encoder itself to the device, and makes its forward pass autocast.
        self.parallel = accelerator.prepare(encoder)
        rate, can_fuse = encoder.recipe.learning_rate, accelerator.device.type != "mps"
        self.optimizer = accelerator.prepare(
            torch.optim.AdamW(encoder.parameter_groups(rate), rate, weight_decay=0, fused=can_fuse)
        )
        self.rates = [group["lr"] for group in self.optimizer.param_groups]
        self.state = State()
        if checkpoint.exists():
            self.state = load_checkpoint(checkpoint, encoder, self.optimizer)

    def run(self, stage: str, progress: Progress) -> str:
        """Train, leave the best weights in the encoder, and say what ended the training."""
        state, schedule = self.state, self.schedule
        clock = time.monotonic()
        n_weights = sum(one.numel() for one in self.encoder.parameters() if one.requires_grad)
        self._plan_save(clock, n_weights / CHECKPOINT_RATE)
        ending = "steps"
        for windows, batch in prefetched(self._plans(), self._training_batch):
            state.tally.waited += time.monotonic() - clock
            self._step(windows, batch)
            state.tally.seconds += time.monotonic() - clock
            progress(
                f"{stage}, epoch {len(state.epochs) + 1}", state.step, schedule.steps, self._note()
            )
            (is_late,) = summed(self.accelerator, time.monotonic() > schedule.deadline)
            is_last = state.step == schedule.steps
            if is_late or is_last or state.step % schedule.steps_per_epoch == 0:
                self._end_epoch()
                if is_last:
                    break
                if is_late or len(state.epochs) - state.best_epoch >= schedule.patience:
                    ending = "max-minutes" if is_late else "patience"
                    break
            self._save_if_due()
            clock = time.monotonic()
        if not are_finite(state.best_weights.values()):  # no later step's loss has shown it
            raise BlackgramError(DIVERGED)
        self.encoder.load_state_dict(state.best_weights, strict=False)
        return ending

    def _save_if_due(self) -> None:
        started = time.monotonic()
        if self.accelerator.is_main_process and started >= self._next_save:
            save_checkpoint(self.checkpoint, self.state, self.encoder, self.optimizer)
            self._plan_save(started, time.monotonic() - started)

    def _plan_save(self, since: float, cost: float) -> None:
        self._next_save = since + max(CHECKPOINT_SECONDS, cost / CHECKPOINT_SHARE)

    def _plans(self) -> Iterator[Windows]:
        schedule, first_step = self.schedule, self.state.step
        length = schedule.steps_per_epoch
        for start in range(first_step - first_step % length, schedule.steps, length):
            random = np.random.default_rng([schedule.seed, self.accelerator.process_index, start])
            plans = plan_epoch(self.training, self.encoder.recipe, length, random)
            yield from plans[max(0, first_step - start) : schedule.steps - start]

    def _training_batch(self, windows: Windows) -> Batch:
        batch = self.training.batch(windows, self.encoder.collate_training)
        if self.accelerator.device.type == "cuda":
            with torch.cuda.device(self.accelerator.device):  # each thread has its own current one
                return {name: tensor.pin_memory() for name, tensor in batch.items()}
        return batch

    def _step(self, windows: Windows, batch: Batch) -> None:
        state, recipe = self.state, self.encoder.recipe
        # Dropout too follows from the step's number.
        torch.manual_seed(hash((self.schedule.seed, self.accelerator.process_index, state.step)))
        for group, rate in zip(self.optimizer.param_groups, self.rates, strict=True):
            group["lr"] = rate * self._rate_factor()
        self.parallel.train()
        loss, _ = self.parallel(self.encoder.placed(batch))
        self.optimizer.zero_grad()
        self.accelerator.backward(loss)
        self.accelerator.clip_grad_norm_(self.encoder.parameters(), MOST_GRADIENT_NORM)
        self.optimizer.step()
        units = int(self.training.sizes(windows).sum())
        total_loss, tokens = summed(self.accelerator, loss.item(), units / recipe.units_per_token)
        if not math.isfinite(total_loss):
            raise BlackgramError(DIVERGED)
        state.step += 1
        state.tally.steps += 1
        state.tally.loss += total_loss / self.accelerator.num_processes
        state.tally.tokens += tokens

    def _rate_factor(self) -> float:
        if not self.encoder.recipe.decay:
            return 1
        step, steps = self.state.step, self.schedule.steps
        return min((step + 1) / (WARM_UP * steps), 1 - step / steps)

    def _note(self) -> str:
        tally, epochs = self.state.tally, self.state.epochs
        # A log shows only an epoch's first note, so that one tells of the whole epoch before.
        figures = epochs[-1] if epochs and tally.steps == 1 else tally.means()
        note = "loss {loss:.3f}, {tokens_per_second:,.0f} tokens/s".format(**figures)
        return f"{note}, validation accuracy {epochs[-1]['accuracy']:.3f}" if epochs else note

    def _end_epoch(self) -> None:
        state = self.state
        loss, right, seen = summed(self.accelerator, *self._validate())
        state.epochs.append(
            {
                "epoch": len(state.epochs) + 1,
                "steps": state.step,
                "validation_loss": loss / max(seen, 1),
                "accuracy": right / max(seen, 1),
                **state.tally.means(),
            }
        )
        state.tally = Tally()
        if state.best_epoch == len(state.epochs):
            state.best_weights = trained_weights(self.encoder)

    @torch.no_grad()
    def _validate(self) -> tuple[float, int, int]:
        """The summed loss, the number of documents given to their author, and the number seen."""
        total, right, seen = 0.0, 0, 0
        if self.validation is None:
            return total, right, seen
        self.encoder.eval()
        for windows in plan_validation(self.validation, self.encoder.recipe):
            batch = self.encoder.placed(self.validation.batch(windows, self.encoder.collate))
            loss, scores = self.encoder(batch)
            total += loss.item() * len(windows)
            right += int((scores.argmax(1) == batch["authors"]).sum())
            seen += len(windows)
            if time.monotonic() > self.schedule.validation_deadline:
                break
        return total, right, seen
