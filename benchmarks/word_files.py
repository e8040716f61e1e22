"""Word files of a given size, for the benchmarks."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import docx

_RUN = 20  # characters; editing leaves a paragraph in runs of about this length


def write_word(path: Path, texts: Sequence[str], characters: int) -> list[str]:
    """Write the texts, over and over, until the file holds so many characters.

    Each line is a paragraph, and every other run is bold. Returns the texts that were written.
    """
    document = docx.Document()
    end = document.add_paragraph()  # adding in front of it takes constant time
    written: list[str] = []
    for text in cycle(texts):
        for line in [*text.splitlines(), ""]:
            paragraph = end.insert_paragraph_before()
            for number, start in enumerate(range(0, len(line), _RUN)):
                paragraph.add_run(line[start : start + _RUN]).bold = number % 2 == 1
        written.append(text)
        characters -= len(text)
        if characters <= 0:
            break
    document.save(str(path))
    return written
