"""Outside the detected spans the output equals the input, and no detected character survives."""

import csv
import io
import json
import re
from types import ModuleType
from unittest import mock

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import piigate
from piigate.masking import Masker, Source, jobs

TEXTS = st.text('秘密あ𠮷ｶﾞ髙 \u3099\u200b"\\,;\t\r\n=<&_x0', max_size=12)
TABLES = st.lists(st.lists(TEXTS, min_size=2, max_size=2), min_size=1, max_size=4)
SECRET = re.compile("秘[^密\r\n]*密?")
seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def detector(find):
    module = ModuleType("drawn")
    module.__file__ = __file__
    module.detect = lambda texts: map(find, texts)
    return piigate.Detector("drawn", module)


@seeded
@given(st.text(st.characters(exclude_characters="■"), min_size=1, max_size=30), st.data())
def test_any_spans_in_any_text(text, data):
    bounds = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = data.draw(st.lists(st.tuples(bounds, st.sampled_from(["DATE", "EMAIL", "OTHER"]))))
    found = detector(lambda _: [(*pair, label) for pair, label in spans])
    hidden = {at for pair, _ in spans for at in range(*pair) if text[at] not in "\r\n"}
    expected = "".join("■" if at in hidden else char for at, char in enumerate(text))
    output = piigate.mask(text, detector=found, fill="■")
    assert re.sub("■+", "■", output) == re.sub("■+", "■", expected)


def as_csv(table):
    file = io.StringIO(newline="")
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(table)
    return file.getvalue()


WRITERS = {
    "text": lambda table: "\n".join(text for row in table for text in row),
    "csv": as_csv,
    "jsonl": lambda table: "".join(f"{json.dumps({'a': [{'b': row}]})}\r\n" for row in table),
}


def through_file(path, data, kind):
    path.write_bytes(data)
    found = detector(lambda text: [(*match.span(), "X") for match in SECRET.finditer(text)])
    output = io.BytesIO()
    with mock.patch("piigate.tables.reader.TableReader.read"):  # every column is free text
        jobs.run(Masker(detector=found), Source(path, kind, separator=","), output)
    return output.getvalue()


def hidden(table):
    return [[SECRET.sub("[X]", text) for text in row] for row in table]


@pytest.mark.parametrize("kind", WRITERS)
@seeded
@given(TABLES, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_text_formats_byte_for_byte(tmp_path_factory, kind, table, encoding):
    path, write = tmp_path_factory.getbasetemp() / "drawn", WRITERS[kind]
    output = through_file(path, write(table).encode(encoding), kind)
    assert output == write(hidden(table)).encode(encoding)


def as_workbook(table):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(table):
            sheet.write_row(number, 0, row)
    return file.getvalue()


@settings(seeded, max_examples=30)
@given(TABLES)
def test_workbooks(tmp_path_factory, table):
    def values(data):
        return list(openpyxl.load_workbook(io.BytesIO(data)).active.values)

    output = through_file(tmp_path_factory.getbasetemp() / "drawn", as_workbook(table), "xlsx")
    assert values(output) == values(as_workbook(hidden(table)))
