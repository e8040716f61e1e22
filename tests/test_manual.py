"""The manual's links lead somewhere, and its examples run."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from ast import literal_eval
from pathlib import Path

import pandas as pd
import pytest

import piigate
from piigate.training.recipe import read_recipe

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("training/**/README.md")]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    for readme in "README.md", "README.ja.md":
        listed = set(re.findall(r"\(docs/([\w.-]+\.md)", prose(ROOT / readme)))
        assert listed == {page.name for page in ROOT.glob("docs/*.md")}


SESSIONS = {
    command: shown
    for readme in ("README.md", "README.ja.md")
    for block in blocks(ROOT / readme, "console")
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
}


@pytest.mark.parametrize("command", SESSIONS)
def test_the_readme_shows_real_output(command):
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST", "PIIGATE"))}
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    run = subprocess.run(
        command, shell=True, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8"
    )
    shown = [line for line in SESSIONS[command].splitlines() if line != "…"]
    assert shown
    assert [line for line in shown if line not in run.stdout.splitlines()] == []


# The examples with a large model have tests on tiny ones, and tests/journey runs own-data.md's.
@pytest.mark.parametrize("name", ["compact", "masking", "metrics"])
def test_python_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame({"診療科": ["内科"], "記録": ["楠本さん来院"]})
    frame.to_csv("notes-1.csv", index=False)
    frame.to_excel("notes.xlsx", index=False)
    Path("fixtures").mkdir()
    shutil.copy(ROOT / "fixtures/field.jsonl", "fixtures")
    examples = blocks(ROOT / f"docs/{name}.md", "python")
    assert examples
    names = {"frame": frame, "key": "a key of enough length"}
    for example in examples:
        exec(example, names)


def test_the_page_on_rough_text_shows_real_output():
    [example] = blocks(ROOT / "docs/reading.md", "python")
    calls = re.findall(r"^piigate.mask\((.*)\)  # (.*)", example, re.M)
    assert calls
    for text, shown in calls:
        assert piigate.mask(literal_eval(text)) == literal_eval(shown)


def test_recipe_examples(tmp_path):
    examples = blocks(ROOT / "docs/training.md", "toml")
    assert examples
    for example in examples:
        (tmp_path / "recipe.toml").write_text(example, "utf-8")
        assert read_recipe(tmp_path / "recipe.toml").name == tomllib.loads(example)["name"]
