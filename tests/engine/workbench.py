"""A small gate project, with word-list detectors whose faults a test can choose."""

import contextlib
import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from piigate.cli import main
from piigate.gold.markup import parse_inline

NAMES = [f"{colour}{place}花子" for colour in "青赤白黒金銀" for place in "木山川田野"]
SECRET = NAMES[0]  # it stands in a private set, so no output may hold it
DETECTOR = """\
import re

NAMES = {names!r}
PHONE = {phone!r}
{extra}

def find(text):
    patterns = {{"PERSON": "|".join(NAMES), "PHONE": PHONE, "DATE": r"\\d+月\\d+日"}}
    found = [(*m.span(), k) for k, p in patterns.items() for m in re.finditer(p, text)]
    return [span for span in found if span[2] in globals().get("LABELS", patterns)]

def detect(texts):
    {body}
"""


def record(name, marked, **fields):
    text, spans = parse_inline(marked)
    spans = [{"start": s.start, "end": s.end, "label": s.label} for s in spans]
    return {"id": name, "text": text, "spans": spans, **fields}


def gold_records():
    return [
        record(
            f"doc-{n}",
            f"{{DATE:4月{n + 1}日}}に{{PERSON:{name}}}様から電話。{{PHONE:090-1111-22{n:02}}}へ。",
            domain=["医療", "other"][n % 2],
        )
        for n, name in enumerate(NAMES)
    ] + [record("none", "橋本病の疑い。")]


def write_jsonl(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(r, ensure_ascii=False) + "\n" for r in records)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


@dataclass
class Run:
    status: int
    output: str


@dataclass
class GateRun(Run):
    passed: set
    failed: dict  # JUnit's name and message
    skipped: set

    @property
    def failed_gates(self):
        return {name.partition("[")[0] for name in self.failed}


def piigate(*args):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with contextlib.redirect_stdout(stream), contextlib.redirect_stderr(stream):
        status = main([str(arg) for arg in args])
    return Run(status, stream.buffer.getvalue().decode())


@dataclass
class Bench:
    root: Path

    def run(self, *args, status=0):
        with contextlib.chdir(self.root):
            run = piigate(*args)
        assert run.status == status, run.output
        return run.output

    def detector(
        self,
        name,
        *,
        misses=(),
        also=(),
        phone=r"090-\d+-\d+",
        extra="",
        body="return [find(text) for text in texts]",
        predict=True,
    ):
        names = [n for i, n in enumerate(NAMES) if i not in misses] + list(also)
        code = DETECTOR.format(names=names, phone=phone, extra=extra, body=body)
        (self.root / "detectors" / f"{name}.py").write_text(code, encoding="utf-8")
        if predict:
            self.run("predict", name)

    def add(self, name, records, *options):
        file = write_jsonl(self.root.parent / f"{name}.jsonl", records)
        return self.run("add", file, "--name", name, *options)

    def criteria(self, old, new, *, amend=True):
        edit(self.root / "gates" / "criteria.toml", old, new)
        if amend:
            self.run("amend", "--reason", "a test")

    def gates(self, *args):
        junit = self.root.parent / "junit.xml"
        plugins = ["-p", "syrupy", "-p", "xdist.plugin", "-p", "no:cacheprovider"]
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "gates", *plugins, f"--junitxml={junit}", *args],
            cwd=self.root,
            env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
        )
        run = GateRun(done.returncode, done.stdout + done.stderr, set(), {}, set())
        for case in ElementTree.parse(junit).iter("testcase"):
            assert case.find("error") is None, run.output
            if (failure := case.find("failure")) is not None:
                run.failed[case.get("name")] = failure.text
            else:
                (run.passed if case.find("skipped") is None else run.skipped).add(case.get("name"))
        assert run.status == bool(run.failed), run.output
        return run

    def review(self, name):
        run = self.gates("-m", "snapshot", "--candidate", name, "--snapshot-update")
        assert not run.failed, run.output

    def promote(self, name):
        self.review(name)
        return self.run("promote", name)

    def git(self, *args, check=True):
        """Without the machine's own settings."""
        who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        isolated = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        done = subprocess.run(
            ["git", *who, *args], cwd=self.root, env=isolated, capture_output=True, text=True
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "work")

    @property
    def ledger(self):
        lines = (self.root / "reports" / "ledger.jsonl").read_bytes().splitlines()
        return [json.loads(line) for line in lines]

    def files(self, folder="."):
        """The contents of what git would track."""
        files = (f for f in (self.root / folder).rglob("*") if f.is_file())
        untracked = {".piigate", "__pycache__", ".hypothesis", ".git"}
        return {f: f.read_bytes() for f in files if not untracked & set(f.parts)}


def plain_hashes(gold):
    """All that someone who guessed a set's documents could compute without its secret."""
    plain = gold.under(None)
    return [*plain.found_keys, *plain.digests, plain.sha256[:8]]
