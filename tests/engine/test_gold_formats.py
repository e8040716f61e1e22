"""Gold as teams hold it: each format gives the same documents, through every command."""

import json

import pytest
from workbench import Bench, piigate, record, write_jsonl

from piigate import Document, InputError, Span, read_gold
from piigate.gold import misreadings
from piigate.project import Project

TEXT, PLAIN = "𠮷田太郎は東京の人。", "晴れ。"
SPANS = [(0, 4, "PERSON"), (5, 7, "REGION")]
TOKENS = ["𠮷田", "太郎", "は", "東京", "の", "人", "。"]
BIO = ["B-PERSON", "I-PERSON", "O", "B-REGION", "O", "O", "O"]
BILUO = ["B-PERSON", "L-PERSON", "O", "U-REGION", "O", "O", "O"]
TAGGED = "<PERSON>𠮷田太郎</PERSON>は<REGION>東京</REGION>の人。"
EXPECTED = [(TEXT, SPANS), (PLAIN, [])]


def lines(*records):
    return "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records)


def array(*records):
    return json.dumps(records, ensure_ascii=False, indent=2)


def named(start, end, label, words=None, **more):
    spans = [{start: s, end: e, label: k, **more} for s, e, k in SPANS]
    return [span | {words: TEXT[span[start] : span[end]]} if words else span for span in spans]


def columns(form, tags=BIO):
    sentences = [(TOKENS, tags), (["晴れ", "。"], "OO")]
    return "\n".join(
        "".join(form.format(*pair, n=n) + "\n" for n, pair in enumerate(zip(*s, strict=True), 1))
        for s in sentences
    )


def regions():
    return [{"start": s, "end": e, "text": TEXT[s:e], "labels": [k]} for s, e, k in SPANS]


def task(number, text, values, **fields):
    result = [{"type": "labels", "from_name": "ner", "value": value} for value in values]
    result.append({"type": "choices", "value": {"choices": ["good"]}})
    data = {"title": "件名", "body": text}
    return {"id": number, "annotations": [{"result": result, **fields}], "data": data}


CONLLU = columns("{n}\t{0}\t_\tX\t_\t_\t0\troot\t_\tSpaceAfter=No|NE={1}", BILUO)
FILES = {
    "two.conll": columns("{0}\t{1}"),
    "2003.txt": "-DOCSTART- -X- -X- O\n\n" + columns("{0} NN B-NP {1}"),
    "numbered.tsv": "# a comment\n" + columns("{n}\t{0}\t{1}\tO"),
    "headed.tsv": "token\ttag\n" + columns("{0}\t{1} "),
    "tags-first.bio": columns("{1}\t{0}"),
    "io.conll": columns("{0} {1}", [tag.rpartition("-")[2] for tag in BIO]),
    "ud.conllu": f"# sent_id = s1\n# text = {TEXT}\n{CONLLU}".replace("\n", " \n"),
    "ud.conll": CONLLU,
    "tokens.jsonl": lines(
        {"tokens": TOKENS, "ner_tags": BIO}, {"tokens": ["晴れ", "。"], "ner_tags": ["O", "O"]}
    ),
    "doccano.jsonl": lines({"text": TEXT, "label": SPANS}, {"text": PLAIN, "label": []}),
    "doccano-old.jsonl": lines({"data": TEXT, "label": SPANS}, {"text": PLAIN, "labels": []}),
    "doccano-relations.jsonl": lines(
        {"text": TEXT, "label": [], "entities": named("start_offset", "end_offset", "label", id=1)},
        {"text": PLAIN, "entities": [], "relations": [], "Comments": []},
    ),
    "presidio.json": array(
        {
            "full_text": TEXT,
            "masked": None,
            "spans": named("start_position", "end_position", "entity_type", "entity_value"),
        },
        {"full_text": PLAIN, "spans": [], "template_id": None, "metadata": None},
    ),
    "array.json": array({"text": TEXT, "spans": SPANS}, {"text": PLAIN, "spans": []}),
    "spacy-examples.json": array([TEXT, {"entities": SPANS}], [PLAIN, {"entities": []}]),
    "stockmark.json": array(
        {
            "text": TEXT,
            "entities": [{"name": TEXT[s:e], "span": [s, e], "type": k} for s, e, k in SPANS],
        },
        {"text": PLAIN, "entities": []},
    ),
    "prodigy.jsonl": lines(
        {"text": "梶", "spans": [[0, 1, "ID"]], "answer": "reject"},
        {"text": TEXT, "spans": named("start", "end", "label"), "answer": "accept"},
        {"text": "森さん", "spans": [], "answer": "ignore"},
        {"text": PLAIN, "answer": "accept"},
    ),
    "opf.jsonl": lines(
        {"text": TEXT, "spans": {}, "label": named("start", "end", "category")},
        {"text": PLAIN, "spans": [], "label": ["weather"]},
    ),
    "studio.json": array(
        task(1, TEXT, regions(), parent_prediction=7, lead_time=2.5),
        task(2, PLAIN, []),
        task(3, "森さん", [], parent_prediction=8, lead_time=None),
    ),
    "studio-min.json": array(
        {
            "id": 1,
            "title": "件名",
            "body": TEXT,
            "ner": regions(),
            "annotator": 1,
            "annotation_id": 1,
        },
        {"id": 2, "title": "件名", "body": PLAIN, "annotator": 1, "annotation_id": 2},
    ),
    "docs.xml": f'<?xml version="1.0" encoding="UTF-8"?>\n<all>\n<note id="a">\n  {TAGGED}\n</note>'
    f"<!-- c --><note>{PLAIN}</note></all>",
    "irex.xml": f"<DOC><DOCNO>1</DOCNO><TEXT>{TAGGED}</TEXT></DOC>\n"
    f"<DOC><DOCNO>2</DOCNO><TEXT>{PLAIN}</TEXT></DOC>",
    "typed.xml": '<c><s><NE type="PERSON">𠮷田太郎</NE>は<NE type="REGION">東京</NE>の人。</s>'
    f"<s>{PLAIN}</s></c>",
    "tagged.txt": f"{TAGGED}\n\n{PLAIN}\n",
    **{
        f"header-{n}.txt": f"%%% a\n{{PERSON:𠮷田太郎}}は{{REGION:東京}}の人。\n{header}b\n{PLAIN}"
        for n, header in enumerate(["%%%\u3000", "%%%\t", "％％％\u3000", "\ufeff%%% "])
    },
}


def contents(path, **options):
    return [(d.text, [span[:3] for span in d.spans]) for d in read_gold(path, **options)]


def written(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize("name", FILES)
def test_each_format(tmp_path, name, encoding, ending):
    path = written(tmp_path, name, FILES[name].replace("\n", ending), encoding)
    assert contents(path) == contents(tmp_path) == EXPECTED


def test_each_format_is_scored_and_added_and_its_copy_reads_the_same(tmp_path):
    bench = Bench(tmp_path / "project")
    first = written(tmp_path, "first.conll", FILES["two.conll"])
    assert piigate("init", bench.root, "--from-gold", first).status == 0
    code = "def detect(texts):\n    return [[('𠮷田太郎', 'PERSON')] for _ in texts]"
    written(bench.root, "detectors/name.py", code)
    for name, text in FILES.items():
        path = written(tmp_path, name, text)
        bench.run("add", path, "--name", "theirs")
        copy = Project(bench.root).set("theirs")
        assert [(d.text, [s[:3] for s in d.spans]) for d in copy.documents] == EXPECTED
        bench.run("detect", path, "-o", "found.jsonl", "--detector", "name")
        scores = json.loads(bench.run("score", path, "found.jsonl", "--json"))
        assert scores["labels"]["PERSON"]["tp"] == 1


def test_docbin_and_conllu_agree_with_spacy(tmp_path):
    pytest.importorskip("spacy")
    from spacy.tokens import DocBin, Span
    from spacy.training.converters import conllu_to_docs

    docs = list(conllu_to_docs(CONLLU, n_sents=1, no_print=True))
    path = tmp_path / "train.spacy"
    DocBin(docs=docs).to_disk(path)
    assert contents(path) == EXPECTED

    entities = docs[0].ents
    docs[0].set_ents(entities[:1], missing=[Span(docs[0], 3, 4)])
    DocBin(docs=docs).to_disk(path)
    assert [span[:2] for span in next(read_gold(path)).unscored] == [(5, 7)]

    docs[0].spans["sc"], docs[0].ents = entities, []
    DocBin(docs=docs).to_disk(path)
    assert contents(path) == EXPECTED

    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(InputError, match="cut short"):
        contents(path)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("shift", [0, 1], ids=["marked with LF", "marked with CRLF"])
def test_brat_whatever_became_of_the_line_ends(tmp_path, ending, shift):
    text = written(tmp_path, "a.txt", f"記録{ending}山田と花子")
    ranges = f"{3 + shift} {5 + shift};{6 + shift} {8 + shift}"
    written(tmp_path, "a.ann", f"T1\tPERSON {ranges}\t山田 花子\n#1\tAnnotatorNotes T1\tx\n")
    written(tmp_path, "annotation.conf", "[entities]")
    for path in (tmp_path, text, text.with_suffix(".ann")):
        [document] = read_gold(path)
        assert document.id == "a"
        assert [document.text[s.start : s.end] for s in document.spans] == ["山田", "花子"]


def test_tokens_are_joined_as_the_language_is_written(tmp_path):
    rows = [
        ["Ann", "Lee", "は", "a", "@", "b"],
        ["Ann", "Lee", "left"],
        [*"AB1"],
        ["森", "　", "愛"],
    ]
    records = [{"tokens": row, "ner_tags": [1, 2] + [0] * (len(row) - 2)} for row in rows]
    path = write_jsonl(tmp_path / "a.jsonl", records)
    assert contents(path, label_map={"0": "O", "1": "B-PER", "2": "I-PER", "PER": "PERSON"}) == [
        ("Ann Leeはa@b", [(0, 7, "PERSON")]),
        ("Ann Lee left", [(0, 7, "PERSON")]),
        ("AB1", [(0, 2, "PERSON")]),
        ("森　愛", [(0, 1, "PERSON")]),
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "氏名,年齢\n鵺塚,3", "none of the gold formats: brat .*CoNLL-U .*spaCy DocBin"),
        ("a.txt", "鵺塚さん", "none of the gold formats"),
        ("a.txt", "%%% a\n鵺塚\n%%%b\n森", "line 3: a header starts"),
        ("a.conll", "鵺塚\tB-PERSON\nさん\nは\tO", "line 1: every line needs a token and its tag"),
        ("a.conllu", "1\t鵺塚" + "\t_" * 8, "no entity tags"),
        ("a.conllu", "# text = 森\n1\t鵺塚" + "\t_" * 8, "token 1 is not what follows"),
        ("a.xml", "<a>\n<鵺塚>さん</a>", "line 2: not well-formed"),
        ("a.xml", '<a><TEXT>鵺塚</TEXT><NAME start="0" end="2"/></a>', "offsets in attributes"),
        ("a.ann", "T1\tPERSON 0 2\t鵺塚", r"cannot read .*a\.txt"),
        ("a.json", '[{"text": "鵺塚", "spans": []}, 1]', "record 2: each record must be"),
        ("a.jsonl", '{"tokens": ["鵺塚"], "ner_tags": [1]}', 'label_map={"0": "O", "1": "B-'),
        ("a.jsonl", '{"tokens": ["鵺塚"], "ner_tags": []}', "not as many tags"),
        ("a.jsonl", '{"text": "鵺塚", "spans": [[0, 1, "X"]]}', 'label_map={"LABEL": "drop"}'),
        ("a.jsonl", '{"text": "鵺塚", "answer": "accept", "_view_id": "ner"}', "yes-or-no"),
    ],
)
def test_a_refusal_names_the_cause_in_pythons_terms_and_quotes_nothing(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause) as caught:
        contents(written(tmp_path, name, text))
    assert "鵺塚" not in str(caught.value)
    assert " --" not in str(caught.value)


def test_a_backslash_keeps_a_header_as_text(tmp_path):
    path = written(tmp_path, "a.txt", "%%% a｜医療\n%%%%%%\n\\%%%\u3000b")
    assert list(read_gold(path)) == [Document("a", "%%%%%%\n%%%\u3000b", domain="医療")]


def test_what_was_misread_is_named(tmp_path):
    for name, cause in {
        "header-0.txt": "merged two documents",
        "prodigy.jsonl": "rejected",
        "opf.jsonl": "empty",
        "studio.json": "nobody had opened",
    }.items():
        assert cause in misreadings.explain(written(tmp_path, name, FILES[name]))
    assert misreadings.explain(written(tmp_path, "a.txt", "%%% a\n晴れ")) == ""
    assert "document a holds" in misreadings.merged([Document("a", "晴れ\n%%%\u3000b\n雨")])
    assert misreadings.merged([Document("a", "100%%% です")]) is None


def test_a_folder_of_gold_keeps_its_notes_out(tmp_path):
    write_jsonl(tmp_path / "a.jsonl", [record("a", "{PERSON:梶}")])
    written(tmp_path, "settings.json", "{}")
    written(tmp_path, "b.conll", "森\tB-PERSON")
    assert [(d.id, d.spans) for d in read_gold(tmp_path)] == [
        ("a", (Span(0, 1, "PERSON"),)),
        ("b.conll:1", (Span(0, 1, "PERSON"),)),
    ]
