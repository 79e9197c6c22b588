"""`train --data arms` where DuckDB and the rest are missing: killed, resumed, and under torchrun.

Importing torch takes seconds, so it is done once, and every training is in a fork of this process.
"""

import gc
import json
import multiprocessing
import os
import signal
import sys
from importlib import import_module
from pathlib import Path

gc.disable()  # it would only slow the imports
sys.modules.update(duckdb=None, polars=None, spacy=None, sklearn=None)
loop = import_module("blackgram.training.fit.loop")
main = import_module("blackgram.cli").main
COMMAND = "train --data arms --encoder sna-small --steps 6 --batch-size 8 --name"


def train(name, kill_at=None):
    """It reports each step, and can be killed in the middle of one."""
    loop.CHECKPOINT_SECONDS, loop.CHECKPOINT_SHARE = 0, float("inf")
    step = loop.Loop._step

    def reporting(self, windows, batch):
        step(self, windows, batch)
        if self.state.step == kill_at:
            os.kill(os.getpid(), signal.SIGKILL)
        sums = batch["ids"].sum().item(), self.encoder.scorer.weight.sum().item()
        with Path(f"{name}-{self.accelerator.process_index}.jsonl").open("a") as file:
            print(json.dumps([self.state.step, *sums]), file=file)

    loop.Loop._step = reporting
    try:
        main([*COMMAND.split(), name])
    except SystemExit as stop:
        if stop.code:
            raise


def exit_code_of(*args):
    process = multiprocessing.get_context("fork").Process(target=train, args=args)
    process.start()
    process.join()
    return process.exitcode


if "LOCAL_RANK" in os.environ:
    train("shared")
else:
    import_module("torch._dynamo")  # which the first optimizer would import
    assert exit_code_of("killed", 4) == -signal.SIGKILL
    assert exit_code_of("killed") == 0
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    forked = ["--start-method=fork", "--run-path", __file__]
    import_module("torch.distributed.run").main(["--nproc-per-node=2", *loopback, *forked])
