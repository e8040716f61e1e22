import gzip
import json

import pytest

from piigate import InputError
from piigate.cli import main
from piigate.hashing import short_hash
from piigate.labels import LABELS
from piigate.project import Project
from piigate.spans import Document, Span
from piigate.training.corpora import read_source
from piigate.training.marks import marked_sentences
from piigate.training.published import read_published
from piigate.training.recipe import SourceEntry

NAMED, PLAIN, UNREAD = "梶が来た。", "晴れた。", "森も来た。"
MARKS = f"# piigate marks, version 1\n{short_hash(PLAIN)}\n{short_hash(NAMED)} 0-1:PERSON"
ROWS = "id\tarticle\theadline\n0\t梶 が 来 た。 森 も 来 た。 晴れ た。\t来客\n"
FILES = {
    "wikinews": gzip.compress(ROWS.encode()),
    "jaquad": {
        "data": [{"title": "客", "paragraphs": [{"context": NAMED + UNREAD}, {"context": PLAIN}]}]
    },
    "persona-chat": {"utterances": [{"text": text} for text in ("やあ", NAMED, UNREAD, PLAIN)]},
}


def write(path, content):
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        path.mkdir()
        (path / "1.json").write_text(json.dumps(content), encoding="utf-8")


@pytest.mark.parametrize("format", FILES)
def test_only_the_marked_sentences_are_trained_on(format, tmp_path, monkeypatch):
    monkeypatch.setenv("PIIGATE_EXTERNAL", str(tmp_path))
    assert main(["init", str(tmp_path / "project")]) == 0
    write(tmp_path / "corpus", FILES[format])
    write(tmp_path / "project/marks.txt", MARKS.encode())
    entry = SourceEntry(external="corpus", format=format, marks="marks.txt")
    source = read_source(Project(tmp_path / "project"), entry, LABELS)
    found = {document.text: document.spans for document in source.documents}
    assert found == {NAMED: (Span(0, 1, "PERSON"),), PLAIN: ()}


def read(content, folder):
    write(folder / "marks.txt", content)
    return marked_sentences([Document("1", NAMED + UNREAD + PLAIN)], folder / "marks.txt")


def test_marks_saved_by_notepad_read_the_same(tmp_path):
    saved = (MARKS + "\n\n").replace("\n", "\r\n").encode("utf-8-sig")
    assert read(saved, tmp_path) == read(MARKS.encode(), tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (MARKS, "", "does not begin"),
        ("version 1", "version 2", "Upgrade"),
        (short_hash(PLAIN), "other", "line 2: the corpus lacks"),
        ("0-1", "0-6", "line 3: offsets 0-6"),
        ("0-1", "0", "line 3: a span must look like"),
    ],
)
def test_marks_that_do_not_fit_are_refused(old, new, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(MARKS.replace(old, new).encode(), tmp_path)


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("wikinews", ROWS.encode()),
        ("wikinews", FILES["wikinews"][:-9]),
        ("jaquad", FILES["persona-chat"]),
        ("persona-chat", FILES["jaquad"]),
        ("jaquad", b"{}"),
        ("stockmark", b'[{"text": 1}]'),
    ],
)
def test_another_format_is_refused(format, content, tmp_path):
    write(tmp_path / "corpus", content)
    with pytest.raises(InputError, match=r"not in the format|must be a folder"):
        read_published(tmp_path / "corpus", format)
