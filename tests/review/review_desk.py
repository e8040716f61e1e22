"""A table of notes, a word-list detector, and a reviewer's hands."""

import contextlib
import csv
import io
import json
from dataclasses import dataclass
from pathlib import Path

import openpyxl

from piigate import read_gold
from piigate.cli import main

# It never finds 梶 or 花子 alone, and takes 橋本病 for a name.
DETECTOR = """\
import re

LABELS = ["PERSON", "PHONE", "DATE", "URL"]
PATTERNS = [
    ("山田太郎|𠮷田|佐藤|橋本", "PERSON", 0.9),
    ("鈴木", "PERSON", 0.4),
    (r"090-\\d{4}-\\d{4}", "PHONE", 0.99),
    (r"\\d+月\\d+日", "DATE", 0.95),
    (r"https://[a-z./]+", "URL", 0.99),
]

def detect(texts):
    return [
        [(*m.span(), *rest) for pattern, *rest in PATTERNS for m in re.finditer(pattern, text)]
        for text in texts
    ]
"""
HEADER_ROW = 6


def marked(document):
    text = document.text
    for start, end, label, _ in reversed(document.spans):
        text = f"{text[:start]}{{{label}:{text[start:end]}}}{text[end:]}"
    return text


@dataclass
class Desk:
    folder: Path

    def run(self, *args, status=0):
        stream = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
        with contextlib.redirect_stdout(stream), contextlib.redirect_stderr(stream):
            found = main([str(arg) for arg in args])
        output = stream.buffer.getvalue().decode()
        assert found == status, output
        return output

    def table(self, rows, name="notes.csv", encoding="utf-8"):
        with (self.folder / name).open("w", encoding=encoding, newline="") as file:
            csv.writer(file).writerows(rows)
        return self.folder / name

    def texts(self, *texts):
        lines = "".join(json.dumps(text) + "\n" for text in texts)
        (self.folder / "notes.jsonl").write_text(lines, encoding="utf-8")
        return self.folder / "notes.jsonl"

    def review(self, source, *options, name="review.xlsx", status=0):
        output, detector = self.folder / name, self.folder / "words.py"
        said = self.run(
            "review", source, "-o", output, "--detector", detector, *options, status=status
        )
        return said if status else Sheet(output) if output.suffix == ".xlsx" else Tasks(output)


class Sheet:
    def __init__(self, path):
        self.path = path
        self.book = openpyxl.load_workbook(path)
        self.page = self.book["確認"]
        self.columns = {cell.value: cell.column for cell in self.page[HEADER_ROW]}
        self.rows = range(HEADER_ROW + 1, self.page.max_row + 1)

    def cell(self, row, heading):
        return self.page.cell(row, self.columns[heading])

    def row_with(self, words):
        return next(row for row in self.rows if words in self.cell(row, "本文").value)

    def fill(self, words, **typed):
        row = self.row_with(words)
        for heading, value in typed.items():
            self.cell(row, heading).value = value
        return self

    def check_all(self):
        for row in self.rows:
            self.cell(row, "確認").value = "確認済み"
        return self

    def save(self):
        self.book.save(self.path)
        return self.path

    def gold(self):
        return sorted(read_gold(self.save()), key=lambda document: document.meta["row"])


class Tasks:
    """Imports tasks and exports them as Label Studio's JSON."""

    def __init__(self, path):
        self.path = path
        self.tasks = [
            {**task, "id": number, "annotations": []}
            for number, task in enumerate(json.loads(path.read_bytes()), 101)
        ]

    def task_with(self, words):
        return next(task for task in self.tasks if words in task["data"]["text"])

    def submit(self, task, *added, **fields):
        result = [region for found in task["predictions"] for region in found["result"]]
        for word, label in added:
            start = task["data"]["text"].index(word)
            shown = word.replace("\n", "\\n")
            value = {"start": start, "end": start + len(word), "text": shown, "labels": [label]}
            result.append({"type": "labels", "origin": "manual", "value": value})
        task["annotations"].append({"result": result, "was_cancelled": False, **fields})

    def export(self):
        done = [{**t, "predictions": [t["id"]]} for t in self.tasks if t["annotations"]]
        path = self.path.with_name("export.json")
        path.write_text(json.dumps(done), encoding="utf-8")
        return path
