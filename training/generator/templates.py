"""Template documents of the study's design, from our own frames and values."""

from collections.abc import Iterator

from training.generator.drawing import Draw, Record, table
from training.generator.values import ANONYMISED, SLOTS

SIZES = {"train": 675, "validation": 75, "dev": 75, "test": 225}
DEAL = ("train", "test", "dev", "train", "validation", "test", "train", "train")
DOMAINS = ("medical", "municipal", "other")
ANONYMISED_SHARE = 0.1


def write(draw: Draw, domain: str) -> str:
    """An opening, then sentences on two or three different topics."""
    groups = table("template-frames")[domain]
    topics = draw.sample([topic for topic in groups if topic != "opening"], draw.number(2, 3))
    frames = [draw.frames(f"{domain}.{topic}", groups[topic])[0] for topic in ("opening", *topics)]
    slots = ANONYMISED if draw.chance(ANONYMISED_SHARE) else SLOTS
    return draw.fill(draw.choice(("", "", "\n")).join(frames), slots)


def documents(partition: str) -> Iterator[Record]:
    return Draw(partition, DEAL, table("template-words")).records(SIZES[partition], DOMAINS, write)
