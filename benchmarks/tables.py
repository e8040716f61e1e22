"""Masking a table of 20 columns, beside the detector on prose and presidio-structured.

Run: python benchmarks/tables.py [--quick] [--no-peer]
The peer needs: pip install '.[presidio]' presidio-structured
It decides each column from 100 rows, and holds the whole table in memory.
"""

import argparse
import csv
import random
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from shared.inputs import FIELD
from shared.measuring import ROOT, Measure, apart, machine, show, timed

import piigate
from piigate.cli import main

FAMILY = "佐藤 鈴木 高橋 田中 伊藤 渡辺 山本 中村 小林 加藤 吉田 山田 松本 井上 林 森 東 長谷川"
SYLLABLES = "アイウカキクコサシスタチトナニノハヒマミヤユヨリ"
KANJI = "一二三太健誠美子恵真由紀和明智香直人翔大愛花光隆"
MEASUREMENTS = {
    "身長": (162, 9, 1), "体重": (60, 11, 1), "収縮期血圧": (128, 17, 0), "拡張期血圧": (76, 11, 0),
    "WBC": (6200, 1500, 0), "Hb": (13.5, 1.5, 1), "PLT": (24, 6, 1), "HbA1c": (5.9, 0.7, 1),
    "CRE": (0.9, 0.2, 2), "請求額": (48_000, 15_000, 0),
}  # fmt: skip
PERSONAL = ["患者ID", "受付番号", "氏名", "フリガナ", "生年月日", "年齢", "電話番号", "受診日"]
HEADER = [*PERSONAL, "性別", "診療科", *MEASUREMENTS]


def records(count: int) -> Iterator[list[str]]:
    """Identifiers hardly ever repeat, so nothing is gained by remembering them."""
    rng, families = random.Random(0), FAMILY.split()
    for number in range(count):
        born = date(1935, 1, 1) + timedelta(rng.randrange(25_000))
        yield [
            f"{rng.randrange(10**8):08}",
            f"R24-{number:07}",
            f"{rng.choice(families)} {''.join(rng.sample(KANJI, rng.choice([2, 2, 3])))}",
            " ".join("".join(rng.sample(SYLLABLES, 3)) for _ in range(2)),
            f"{born:%Y/%m/%d}",
            str(2024 - born.year),
            f"090-{rng.randrange(1000, 10_000)}-{rng.randrange(10_000):04}",
            f"{date(2024, 1, 1) + timedelta(rng.randrange(366))}",
            rng.choice("男女"),
            rng.choice(["内科", "外科", "整形外科", "循環器内科"]),
            *(f"{abs(rng.gauss(m, spread)):.{n}f}" for m, spread, n in MEASUREMENTS.values()),
        ]


def write(path: Path, count: int) -> int:
    """Returns the file's length in characters."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        return writer.writerow(HEADER) + sum(map(writer.writerow, records(count)))


def hidden_share(masked: Path, original: Path, columns: range) -> float:
    """The share of these columns' cells that differ, in the first rows."""
    with masked.open(encoding="utf-8") as one, original.open(encoding="utf-8") as other:
        rows = list(zip(range(1_000), csv.reader(one), csv.reader(other), strict=False))[1:]
    return sum(a[at] != b[at] for _, a, b in rows for at in columns) / len(rows) / len(columns)


def prose() -> tuple[Measure, int]:
    texts = [document.text for document in piigate.read_gold(FIELD)]
    piigate.detect(texts[:5])
    return timed(lambda: piigate.detect(texts))[0], sum(map(len, texts))


def ours(path: Path, output: Path) -> Measure:
    small = path.with_stem("small")
    write(small, 3)
    main(["mask", str(small), "-o", str(output)])  # loads the models

    def work() -> None:
        if main(["mask", str(path), "-o", str(output)]):
            raise RuntimeError("masking failed")

    return timed(work)[0]


def presidio(path: Path, output: Path) -> Measure:
    import pandas as pd
    from presidio_anonymizer.entities import OperatorConfig
    from presidio_structured import PandasAnalysisBuilder, StructuredEngine

    detector = piigate.load_detector(ROOT / "detectors/presidio.py")
    detector(["山田太郎"])
    builder = PandasAnalysisBuilder(detector.module.analyzer().analyzer_engine)

    def work() -> None:
        frame = pd.read_csv(path, dtype=str)
        analysis = builder.generate_analysis(frame, n=100, language="ja")
        operators = {"DEFAULT": OperatorConfig("replace", {"new_value": "***"})}
        StructuredEngine().anonymize(frame, analysis, operators).to_csv(output, index=False)

    return timed(work)[0]


def table(sizes: tuple[int, int], *, with_peer: bool) -> Iterator[list[object]]:
    measure, characters = apart(prose)
    detector = characters / measure.cpu_seconds
    yield ["detector on prose", None, *measure, detector, 1.0]
    runs = [("piigate mask", ours, size) for size in sizes]
    if with_peer:
        runs.append(("presidio-structured", presidio, sizes[0]))
    for name, run, count in runs:
        with TemporaryDirectory() as folder:
            path, output = Path(folder, "table.csv"), Path(folder, "masked.csv")
            characters = write(path, count)
            measure = apart(run, path, output)
            parts = range(len(PERSONAL)), range(len(PERSONAL), len(HEADER))
            shares = [100 * hidden_share(output, path, columns) for columns in parts]
        speed = characters / measure.cpu_seconds
        yield [name, count, *measure, speed, speed / detector, *shares]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a fifth of the rows")
    parser.add_argument("--no-peer", action="store_true")
    args = parser.parse_args()
    print(machine())
    headers = ["", "rows", "s", "CPU s", "peak MB", "chars/CPU s", "× detector"]
    headers += ["% personal hidden", "% other changed"]
    sizes = (4_000, 40_000) if args.quick else (20_000, 200_000)
    show(table(sizes, with_peer=not args.no_peer), headers)
