"""Masking speed and memory by format, beside the bare detector and Presidio with GiNZA.

Run: python benchmarks/masking.py [--quick] [--no-peer] [--small-files [OLD_SRC]]
The bare detector and the peer keep a steady speed, so they read only the first rows.
The peer needs: pip install '.[presidio]'
--small-files masks a folder instead. Given the src/ of another release, it times that too.
"""

import argparse
import csv
import random
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import xlsxwriter
from shared.inputs import FIELD, write_lines
from shared.measuring import PIIGATE, ROOT, Measure, apart, run, show, timed

import piigate
from piigate.cli import main

HEADER = ["患者ID", "氏名", "備考"]
FORMATS = ("txt", "csv", "jsonl", "xlsx")
NOTE_LENGTH = 50
SMALL_FILES = 5_000


def records(count: int) -> Iterator[list[str]]:
    """Almost no cell repeats, so masking gains nothing by predicting a repeated cell once."""
    rng = random.Random(0)
    documents = list(piigate.read_gold(FIELD))
    prose = "".join(document.text for document in documents).replace("\n", " ")
    names = [d.text[s.start : s.end] for d in documents for s in d.spans if s.label == "PERSON"]
    for number in range(count):
        start = rng.randrange(len(prose) - 2 * NOTE_LENGTH)
        note = prose[start : start + rng.randint(NOTE_LENGTH // 2, 3 * NOTE_LENGTH // 2)]
        yield [f"{number:08}", rng.choice(names)[:2] + rng.choice(names)[-2:], note]


def write(path: Path, count: int) -> None:
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for number, record in enumerate([HEADER, *records(count)]):
                for column, text in enumerate(record):
                    sheet.write_string(number, column, text)
    elif path.suffix == ".jsonl":
        write_lines(path, (dict(zip(HEADER, record, strict=True)) for record in records(count)))
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            if path.suffix == ".csv":
                csv.writer(file).writerows([HEADER, *records(count)])
            else:
                file.writelines(f"{' '.join(record)}\n" for record in records(count))


def command(path: Path) -> Measure:
    piigate.mask("山田太郎")

    def work() -> None:
        if main(["mask", str(path), "-o", str(path.with_stem("masked"))]):
            raise RuntimeError(f"masking {path.name} failed")

    return timed(work)[0]


def bare(count: int) -> Measure:
    piigate.detect("山田太郎")
    texts = [text for record in records(count) for text in record]
    return timed(lambda: piigate.detect(texts, caption=HEADER * count))[0]


def presidio(count: int) -> Measure:
    """Its batch analyser alone, with no file read or written."""
    detector = piigate.load_detector(ROOT / "detectors/presidio.py")
    detector(["山田太郎"])
    texts = [text for record in records(count) for text in record]
    return timed(lambda: detector(texts))[0]


def table(sizes: tuple[int, int], peer_rows: int) -> Iterator[list[object]]:
    def speed(count: int, measure: Measure) -> float:
        return sum(len(text) for record in records(count) for text in record) / measure.seconds

    peer = None
    if peer_rows:
        measure = apart(presidio, peer_rows)
        peer = speed(peer_rows, measure)
        yield ["Presidio with GiNZA", peer_rows, *measure, peer]
    count = 2 * sizes[0]
    measure = apart(bare, count)
    detector = speed(count, measure)
    yield ["bare detector", count, *measure, detector]
    for count in sizes:
        for suffix in FORMATS:
            with TemporaryDirectory() as folder:
                path = Path(folder, f"records.{suffix}")
                write(path, count)
                measure = apart(command, path)
            ours = speed(count, measure)
            yield [suffix, count, *measure, ours, 100 * ours / detector, peer and ours / peer]


def small_files(count: int, old_source: str) -> Iterator[list[object]]:
    """The whole command, on files of two records each. One in five is a table."""
    with TemporaryDirectory() as folder:
        Path(folder, "in").mkdir()
        rows = records(2 * count)
        for number in range(count):
            pair = next(rows), next(rows)
            if number % 5:
                name, lines = f"note_{number:05}.txt", [" ".join(row) for row in pair]
            else:
                cleaned = ([re.sub('[,"]', " ", text) for text in row] for row in pair)
                name, lines = f"list_{number:05}.csv", [",".join(row) for row in (HEADER, *cleaned)]
            Path(folder, "in", name).write_text("\n".join(lines), "utf-8")
        ours, _ = run([*PIIGATE, "mask", "in", "-o", "out"], Path(folder))
        if old_source:
            source = f"PYTHONPATH={Path(old_source).resolve()}"
            old, _ = run(["env", source, *PIIGATE, "mask", "in", "-o", "old"], Path(folder))
            yield ["the other release", count, *old]
            ratios = old.seconds / ours.seconds, old.cpu_seconds / ours.cpu_seconds
            yield ["this one", count, *ours, *ratios]
        else:
            yield ["this one", count, *ours]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a fiftieth of the rows")
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--small-files", nargs="?", const="", metavar="OLD_SRC")
    args = parser.parse_args()
    if args.small_files is not None:
        count = SMALL_FILES // 10 if args.quick else SMALL_FILES
        headers = ["", "files", "s", "CPU s", "peak MB", "× in time", "× in CPU time"]
        show(small_files(count, args.small_files), headers)
    else:
        sizes, peer_rows = ((200, 2_000), 30) if args.quick else ((10_000, 100_000), 300)
        headers = ["", "rows", "s", "CPU s", "peak MB", "chars/s", "% of detector", "× Presidio"]
        show(table(sizes, 0 if args.no_peer else peer_rows), headers)
