"""Loading other people's models: never with their own code, and never with a part made up."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...errors import BlackgramError, first_line

PUBLISHED_FILES = ("config.json", "modules.json")  # a model has one of them
HUB_SECONDS = 10
FEWEST_PIECES = 10
OWN_CODE = "it comes with its own code, which blackgram never runs."
NO_TOKENIZER = "its tokenizer's files are missing or empty, so it would know no word."
# By a phrase of the libraries' own errors, whose advice does not apply here.
CAUSES = {
    "trust_remote_code": OWN_CODE,
    "instantiate the backend tokenizer": NO_TOKENIZER,
    "Unrecognized processing class": NO_TOKENIZER,
}
# Weights of the wrong size then count as missing, which `check_whole` explains.
WEIGHT_OPTIONS: dict[str, Any] = {"dtype": "float32", "ignore_mismatched_sizes": True}


def require(package: str, what: str, cure: str) -> None:
    if find_spec(package) is None:
        raise BlackgramError(
            f"{what} is not built in, and the {package} package is missing.\n"
            f"Install blackgram's `transformers` extra. {cure}"
        )


def is_at_hand(source: str, cure: str) -> bool:
    """Whether to load without the Hub. It is asked once, where the libraries would keep trying."""
    from huggingface_hub import model_info, try_to_load_from_cache

    if Path(source).is_dir():
        return True
    hub = "shows no such model."
    with suppress(ValueError):  # it cannot be a name there
        is_cached = any(
            isinstance(try_to_load_from_cache(source, name), str) for name in PUBLISHED_FILES
        )
        try:
            model_info(source, timeout=HUB_SECONDS)
            return False
        except Exception as error:  # each version of the client has its own network errors
            if is_cached:
                return True
            if getattr(getattr(error, "response", None), "status_code", 0) not in (401, 403, 404):
                hub = f"is out of reach: {first_line(error)}"
    raise BlackgramError(f"There is no folder {source}, and the Hugging Face Hub {hub}\n{cure}")


@contextmanager
def loading(what: str, cure: str) -> Iterator[None]:
    """Quietly, and with any failure explained."""
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # it would list the weights of every unused head
    logging.disable_progress_bar()  # it would be drawn over ours
    try:
        yield
    except Exception as error:  # tokenizers raises nothing narrower for a damaged file
        cause = next((CAUSES[one] for one in CAUSES if one in str(error)), first_line(error))
        raise BlackgramError(f"{what} cannot be loaded: {cause}\n{cure}") from error
    finally:
        logging.set_verbosity(verbosity)


def check_whole(body: Any, tokenizer: Any) -> None:
    """Within `loading`. transformers stands in for whatever a model lacks, and carries on."""
    if getattr(body.config, "auto_map", None) or tokenizer.init_kwargs.get("auto_map"):
        raise ValueError(OWN_CODE)
    # transformers marks the weights that it read. No vector comes from the pooler.
    random = [
        name
        for name, weights in body.named_parameters()
        if not getattr(weights, "_is_hf_initialized", False) and "pooler" not in name
    ]
    if random:
        raise ValueError(f"its files lack weights that config.json calls for, such as {random[0]}.")
    pieces = tokenizer.get_vocab().keys() - tokenizer.get_added_vocab().keys()
    if len(pieces - set(tokenizer.all_special_tokens)) < FEWEST_PIECES:
        raise ValueError(NO_TOKENIZER)
    if len(pieces) > getattr(body.config, "vocab_size", len(pieces)):
        raise ValueError("its tokenizer is another model's, with more pieces than it has weights.")


def n_positions(body: Any, most: int) -> int:
    """RoBERTa and its kin number their positions from just past the padding's id."""
    table = getattr(getattr(body, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    stated = getattr(body.config, "max_position_embeddings", -1)
    return most if stated < 0 else min(most, stated - (0 if padding is None else padding + 1))


def has_bfloat16(device: Any) -> bool:
    """Whether it computes in bfloat16 itself, which makes these models three times as fast."""
    import torch

    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
