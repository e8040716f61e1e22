"""Blocks as GitHub's Markdown."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from piigate.report.blocks import Block, Cell, Charts, Funnel, TableBlock, Text, pieces

FIGURES = "figures"
MARKS = {"good": "✅ ", "bad": "❌ ", "warn": "⚠️ "}


def markdown(title: str, blocks: Iterable[Block], tag: str = "") -> str:
    """`tag` ends the names of the figures' files."""
    return "\n\n".join([f"# {_plain(title)}", *_blocks(blocks, tag)]) + "\n"


def _blocks(blocks: Iterable[Block], tag: str) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Text):
            yield _text(block.text)
        elif isinstance(block, TableBlock):
            yield from _table(block)
        elif isinstance(block, Funnel):
            rows = [[Cell(name), cell._replace(text=_marked(cell))] for name, cell in block.stages]
            yield from _table(TableBlock("", block.headers, rows, left=2), bold=False)
        elif isinstance(block, Charts):
            for chart in block.charts:
                title = _plain(chart.title)
                yield f"**{title}**\n\n![{title}]({FIGURES}/{quote(chart.name)}{tag}.svg)"
        elif block.page_only:
            continue
        elif block.kind == "fold":
            yield f"<details><summary>{html.escape(' '.join(block.title.split()))}</summary>"
            yield from _blocks(block.blocks, tag)
            yield "</details>"
        else:
            level = "##" if block.kind == "section" else "###"
            yield f"{level} {MARKS.get(block.tone, '')}{_plain(block.title)}"
            yield from _blocks(block.blocks, tag)


def _table(table: TableBlock, *, bold: bool = True) -> Iterator[str]:
    if table.title:
        yield f"**{_plain(table.title)}**"
    if table.note:
        yield _text(table.note)
    rules = ["---" if n < table.left else "--:" for n in range(len(table.headers))]
    rows = ([_cell(cell, bold) for cell in row] for row in table.cells)
    lines: list[Sequence[str]] = [[_plain(header) for header in table.headers], rules, *rows]
    yield "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(cell: Cell, bold: bool) -> str:
    text = _text(cell.text) if cell.is_prose and "|" not in cell.text else _plain(cell.text)
    text = f"**{text}**" if bold and cell.tone == "bad" else text
    return f"{text} ({_plain(cell.note)})" if cell.note else text


def _marked(cell: Cell) -> str:
    return MARKS.get(cell.tone, "") + cell.text


def _text(text: str) -> str:
    return "".join(f"`{p}`" if n % 2 else _plain(p) for n, p in enumerate(pieces(text)))


def _plain(text: str) -> str:
    """Ids, domains and messages come from users' files, and must not become markup."""
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", re.sub(r"[\r\n]+", " ", text))
