"""Training speed of each encoder, and the share of a step that is spent waiting for its batch.

    python benchmarks/training.py CORPUS [--encoders bag sna-small sna distilbert] [--scale N]

CORPUS is anything that `blackgram ingest` reads. Each encoder trains at its own batch size and
window, in a process of its own, so that the peak memory is its own too.
"""

import argparse
import resource
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import MAXRSS_PER_GB, apart, blackgram

# Up to a minute or so each on two cores. A GPU wants --scale 20 or so.
STEPS = {"bag": 60, "sna-small": 400, "sna": 2, "distilbert": 2}


def measure(folder: Path, encoder: str, steps: int, device: str) -> str:
    from blackgram.progress import silent
    from blackgram.training.data import dataset
    from blackgram.training.fit.from_files import train_exported

    dataset.VALIDATION_DOCUMENTS = 0  # one for each author: validation is not what is timed
    settings = {"encoder": encoder, "steps": steps, "epochs": 1, "device": device}
    settings["out"] = folder / encoder
    (epoch,) = train_exported(folder / "arms", encoder, settings, silent).card.epochs
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_PER_GB
    return (
        f"| `{encoder}` | {steps} | {epoch['seconds'] / steps:.3f} "
        f"| {epoch['tokens_per_second']:,.0f} | {epoch['data_wait']:.1%} | {peak:.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--encoders", nargs="+", choices=STEPS, default=list(STEPS))
    parser.add_argument("--scale", type=int, default=1, help="multiplies the steps")
    parser.add_argument("--device", default="auto")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        blackgram("ingest", arguments.corpus, "--db", folder / "db.duckdb")
        blackgram("prepare", folder / "arms", "--arm", "raw", "--db", folder / "db.duckdb")
        print("| encoder | steps | seconds a step | tokens/s | waiting for data | peak GB |")
        print("|---|---|---|---|---|---|")
        for encoder in arguments.encoders:
            steps = STEPS[encoder] * arguments.scale
            print(apart(measure, folder, encoder, steps, arguments.device), flush=True)


if __name__ == "__main__":
    main()
