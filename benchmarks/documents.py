"""Masking speed for each kind of document at two sizes, beside the bare detector on its text.

Run: python benchmarks/documents.py [--quick] [FORMAT ...]
Times are CPU seconds. Word files need python-docx, which is in the dev extra.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from email.message import EmailMessage
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import wrap

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas
from shared.inputs import texts
from shared.measuring import apart, machine, show, timed

import piigate
from piigate.masking import Masker, Source, jobs

USUAL = 30_000  # characters: about twenty pages
LINE, PAGE = 40, 38  # characters in a line, and lines on a page
FONT = "HeiseiMin-W3"


def lines_of(paragraphs: list[str]) -> list[str]:
    return [line for paragraph in paragraphs for line in wrap(paragraph, LINE)]


def write_json(path: Path, paragraphs: list[str]) -> None:
    records = [{"id": number, "note": text} for number, text in enumerate(paragraphs)]
    path.write_text(json.dumps({"data": records}, ensure_ascii=False, indent=2), encoding="utf-8")


def write_html(path: Path, paragraphs: list[str]) -> None:
    body = "".join(
        f'<div class="note"><p>{escape(text[:9])}<b>{escape(text[9:20])}</b>{escape(text[20:])}'
        "</p></div>\n"
        for text in paragraphs
    )
    path.write_text(f"<!DOCTYPE html><html><body>\n{body}</body></html>", encoding="utf-8")


def write_xml(path: Path, paragraphs: list[str]) -> None:
    records = "".join(
        f'<record no="{number}">\n  <note>{escape(text)}</note>\n</record>\n'
        for number, text in enumerate(paragraphs)
    )
    path.write_text(f"<records>\n{records}</records>", encoding="utf-8")


def write_subtitles(path: Path, paragraphs: list[str]) -> None:
    is_vtt = path.suffix == ".vtt"
    cues = ["WEBVTT\n"] if is_vtt else []
    for number, line in enumerate(lines_of(paragraphs)):
        second = f"{number // 3600:02}:{number // 60 % 60:02}:{number % 60:02}"
        if is_vtt:
            cues.append(f"{second}.000 --> {second}.900\n<v 中村>{escape(line)}\n")
        else:
            cues.append(f"{number + 1}\n{second},000 --> {second},900\n{line}\n")
    path.write_text("\n".join(cues), encoding="utf-8")


def write_mail(path: Path, paragraphs: list[str]) -> None:
    message = EmailMessage()
    message["From"], message["Subject"] = "山田太郎 <taro@example.jp>", "ご相談"
    message.set_content("\n\n".join(paragraphs), cte="base64")
    path.write_bytes(message.as_bytes())


def write_docx(path: Path, paragraphs: list[str]) -> None:
    from word_files import write_word

    write_word(path, paragraphs, sum(map(len, paragraphs)))


def write_pdf(path: Path, paragraphs: list[str]) -> None:
    pdfmetrics.registerFont(UnicodeCIDFont(FONT))
    canvas, lines = Canvas(str(path)), lines_of(paragraphs)
    for first in range(0, len(lines), PAGE):
        canvas.setFont(FONT, 12)
        for number, line in enumerate(lines[first : first + PAGE]):
            canvas.drawString(55, 790 - 19 * number, line)
        canvas.showPage()
    canvas.save()


WRITERS: dict[str, Callable[[Path, list[str]], None]] = {
    "json": write_json,
    "html": write_html,
    "xml": write_xml,
    "vtt": write_subtitles,
    "srt": write_subtitles,
    "eml": write_mail,
    "docx": write_docx,
    "pdf": write_pdf,
}


def seconds_to_mask(name: str, paragraphs: list[str]) -> float:
    with TemporaryDirectory() as folder:
        path = Path(folder, f"input.{name}")
        WRITERS[name](path, paragraphs)
        with Path(folder, "output").open("w+b") as output:
            return timed(lambda: jobs.run(Masker(), Source(path), output))[0].cpu_seconds


def measure(name: str | None, characters: int) -> float:
    """Of masking, or of the bare detector. Other text has loaded the models and libraries."""
    paragraphs = texts(characters + 2_000)
    warm_up, paragraphs = paragraphs[-5:], paragraphs[:-5]
    if name is None:
        piigate.detect(warm_up)
        return timed(lambda: piigate.detect(paragraphs))[0].cpu_seconds
    seconds_to_mask(name, warm_up)
    return seconds_to_mask(name, paragraphs)


def table(names: list[str], usual: int) -> Iterator[list[object]]:
    sizes = usual, 10 * usual
    bare = [apart(measure, None, size) for size in sizes]
    yield ["bare detector", *bare, bare[1] / bare[0], 100, 100, None]
    for name in names:
        small, large = (apart(measure, name, size) for size in sizes)
        pages = len(lines_of(texts(sizes[1] + 2_000)[:-5])) / PAGE
        shares = 100 * bare[0] / small, 100 * bare[1] / large
        yield [name, small, large, large / small, *shares, pages / large if name == "pdf" else None]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", metavar="FORMAT", help=", ".join(WRITERS))
    parser.add_argument("--quick", action="store_true", help="a third of the sizes")
    args = parser.parse_args()
    usual = USUAL // 3 if args.quick else USUAL
    print(machine(), end="\n\n")
    show(
        table(args.formats or list(WRITERS), usual),
        [
            "Format",
            f"{usual:,} characters, s",
            "Ten times, s",
            "Growth",
            "% of bare",
            "% of bare, ten times",
            "Pages/s",
        ],
        ("", ".2f", ".2f", ".1f", ".0f", ".0f", ".1f"),
    )
