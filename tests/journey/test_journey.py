"""A newcomer's first day, by the manual, offline and in a cp932 locale."""

import json
import os
import re
import socket

import pytest
from stranger import REPOSITORY

from piigate.gold.markup import parse_inline

HAS_EXTRAS = not os.environ.get("JOURNEY_PYTHON")
COMMIT = "git add . && git -c user.name=a -c user.email=a@example.com commit -qm Gates"
NAME = "楠本 桜子"
NOTES = [
    f"{{PERSON:{NAME}}}さんの患者番号は{{ID:P-204817}}です。",
    "会員番号{ID:KM-88213}の{PERSON:佐々木}様から電話があった。",
    "注文番号：{ID:A-5521-90}\nご注文者は{PERSON:高橋 健一}様です。",
]
TAGGED = ["棚の札は{ID:ろ組の八}だった。", f"{{PERSON:{NAME}}}様の札を{{ID:は組の三}}に替えた。"]


def gold(texts):
    records = (
        {"text": text, "spans": [{"start": s.start, "end": s.end, "label": s.label} for s in spans]}
        for text, spans in map(parse_inline, texts)
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def promote_after_review(user, name):
    advice = re.search(r"pytest gates -m snapshot.*", user.run(f"piigate promote {name}", status=1))
    user.run(f"python -m {advice[0]}")
    assert f"{name}@1 is now the champion" in user.run(f"piigate promote {name}")


def test_the_machine_is_as_strict_as_it_claims(user):
    def python(code, status=0):
        return user.run(f'python -c "{code}"', status=status)

    where = python("import locale, piigate; print(locale.getencoding(), piigate.__file__)")
    assert where.startswith("CP932 ")
    assert str(REPOSITORY) not in where
    assert "EncodingWarning" in python("open('a', 'w')", status=1)
    python("import os; f = open('a', 'wb'); os.replace('a', 'b'); os.symlink('b', 'c')")
    python("open('aux.txt', 'wb')")
    with socket.create_server(("127.0.0.1", 0)) as server:
        python(f"import socket; socket.socket().connect({server.getsockname()})", status=1)
    events = ["in use os.rename", "unavailable os.symlink", "reserved name open"]
    events += ["unavailable socket.connect"]
    assert [line.partition(" (")[0] for line in user.breaches()] == events


def test_masking_a_shift_jis_table(user):
    assert user.run("piigate --version").startswith("piigate 0.")
    assert "個人情報をマスキング" in user.run("piigate", status=2)
    assert "mask personal data" in user.run("piigate --lang en --help")
    user.write("notes.csv", "氏名,備考\n髙橋 健一,①代表電話は090-3861-2047\n")
    user.run("piigate mask notes.csv -o masked.csv")
    masked = "氏名,備考\r\n[PERSON],①代表電話は[PHONE]\r\n"
    assert (user.folder / "masked.csv").read_bytes() == masked.encode("cp932")
    piped = user.run("piigate mask", stdin=f"{NAME}さん宅を訪問した。\r\n".encode("cp932"))
    assert "[PERSON]さん宅を訪問した。" in piped
    user.run("piigate review notes.csv")
    user.run("piigate mask notes.review.xlsx -o masked.xlsx")


def test_a_regression_in_ones_own_detector_turns_ci_red(user):
    user.write("ward.jsonl", gold(TAGGED))
    user.run("piigate init my-gates")
    project = user.at("my-gates")
    assert re.search(r"2 targets +-\n", project.run("python -m pytest gates"))
    project.run("piigate promote compact")
    assert "on Windows" in project.run("piigate add ../ward.jsonl --name aux", status=2)
    project.run("piigate add ../ward.jsonl --name ward")

    manual = (REPOSITORY / "docs/own-data.md").read_text("utf-8")
    wrapper = next(c for c in re.findall(r"```python\n(.*?)```", manual, re.S) if "compact" in c)
    project.write("detectors/tags.py", wrapper, "utf-8-sig")
    promote_after_review(project, "tags")
    project.run("piigate report --lang ja")

    # Without its attributes, as where `init` found a repository's own, git converts every file.
    (project.folder / ".gitattributes").unlink()
    project.run(f"git init -q && {COMMIT}")
    user.run("git clone -q -c core.autocrlf=true my-gates runner")
    runner = user.at("runner")
    assert b"\r\n" in (runner.folder / "reports/ledger.jsonl").read_bytes()
    install, gates = re.findall(r"run: (.*)", runner.read(".github/workflows/gates.yml"))
    if not HAS_EXTRAS:  # the clean environment, in which pip may replace piigate
        runner.run(f"{install} --no-index --force-reinstall --no-deps --no-compile")
    gates = f"export GITHUB_STEP_SUMMARY=../summary.md; {gates}"
    assert "PIIGATE_EXTERNAL" in runner.run(gates, status=1)
    runner.environment = runner.environment | {"PIIGATE_EXTERNAL": "../my-gates/.piigate/external"}
    runner.run(gates)

    runner.write("detectors/tags.py", wrapper.replace("いろは", "いろ"), "utf-8")
    assert "Run: piigate predict tags" in runner.run(gates, status=1)
    runner.run("piigate predict tags")
    output = runner.run(gates, status=1)
    assert "lost since the baseline" in output
    assert "lost since the baseline" in user.read("summary.md")
    assert "組の" not in output + user.read("summary.md")


@pytest.fixture
def own_project(user):
    user.write("notes.jsonl", gold(NOTES))
    user.write("more.jsonl", gold(["{PERSON:岡部}先生が診察した。", "券は{ID:Z-77310}です。"]))
    user.write("faults.jsonl", gold(f"試験では、受注番号 QZX-{n}を使う。" for n in (48213, 77120)))
    user.run("piigate init my-gates --from-gold notes.jsonl")
    project = user.at("my-gates")
    project.run("piigate add ../more.jsonl --name more --partition train")
    recipe = 'version = 1\nname = "ward"\nstart_from = "compact"\n[[sources]]\nset = "more"\n'
    settings = "[settings]  # 小さく\nsteps = 3\nbatch_characters = 400\nthreads = 1\n"
    project.write("ward.toml", recipe + settings)
    return project


@pytest.mark.skipif(not HAS_EXTRAS, reason="the clean environment has no extras")
def test_training_repairing_and_promoting_on_ones_own_data(own_project):
    project = own_project
    project.run("piigate train ward.toml")
    assert "ward@1 is now the champion" in project.run("piigate promote ward")
    quick = "steps=30 rounds=0 batch_characters=600 watched_characters=2000 learning_rate=0.01"
    options = " ".join(f"--with {setting}" for setting in quick.split())
    project.run(f"piigate repair mended --targets ../faults.jsonl {options}")
    assert "mended@1 is now the champion" in project.run("piigate promote mended")
    line = f"{NAME}さん。\n試験では、受注番号 QZX-48213を使う。\n"
    project.write("a.csv", line)
    project.run("piigate mask a.csv -o b.csv --detector mended")
    assert project.read("b.csv", "cp932") == line.replace(NAME, "[PERSON]")


@pytest.mark.skipif(HAS_EXTRAS, reason="needs the clean environment: make journey")
def test_a_missing_extra_is_named_by_its_own_packages(own_project):
    for command, package in {
        "piigate train ward.toml": "onnx",
        "piigate repair mended --targets ../faults.jsonl": "torch",
        "piigate predict b0": "tokenizers",
        "piigate predict ginza": "ja-ginza",
    }.items():
        advice = own_project.run(command, status=2).partition("python -m pip install ")[2]
        assert re.search(f'"{package}[<>]', advice)
        assert "piigate" not in advice
