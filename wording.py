"""The turns of phrase that messages share."""

from collections.abc import Mapping, Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: Sequence[str], most: int = 3) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def tallies(counts: Mapping[str, int]) -> list[str]:
    """A warning for each thing that happened at all."""
    return [f"{what}: {count:,}." for what, count in counts.items() if count]
