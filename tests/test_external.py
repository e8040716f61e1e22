"""Preparing the public corpora, from a local repository that stands in for GitHub."""

import json
import subprocess
import tomllib
from pathlib import Path

import pytest

from piigate.training.recipe import read_recipe
from training.external import __main__ as external

RECIPES = [
    path for path in Path("training/recipes").resolve().glob("*.toml") if path.stem != "sources"
]


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda path: path.stem)
def test_every_corpus_of_a_recipe_is_pinned(recipe):
    known = tomllib.loads(external.ORIGINS.read_text("utf-8"))
    assert {source.external for source in read_recipe(recipe).sources} <= {None, *known}


def test_a_corpus_is_fetched_converted_and_checked(tmp_path, monkeypatch):
    remote = tmp_path / "remote" / "owner" / "corpus"
    (remote / "json").mkdir(parents=True)
    turns = {"utterances": [{"text": "はい"}, {"text": "どうぞ"}]}
    (remote / "json" / "001.json").write_text(json.dumps(turns), "utf-8")
    git = ["git", "-C", remote, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in ["init"], ["add", "."], ["commit", "-m", "corpus"]:
        subprocess.run([*git, *command], check=True, capture_output=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{(tmp_path / 'remote').as_uri()}/.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "https://github.com/")

    expected = tmp_path / "expected.jsonl"
    expected.write_bytes('{"id": "dialogues-0", "text": "はい\\nどうぞ"}\n'.encode())
    origins = tmp_path / "origins.toml"
    origins.write_text(
        f'["dialogues.jsonl"]\nsha256 = "{external.checksum(expected)}"\n'
        f'origins = [{{ repository = "owner/corpus", commit = "{commit}", paths = ["json"] }}]\n',
        "utf-8",
    )
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(
        'version = 1\nname = "a"\nsources = [{external = "dialogues.jsonl"}]', "utf-8"
    )
    monkeypatch.setattr(external, "ORIGINS", origins)
    monkeypatch.setenv("PIIGATE_EXTERNAL", str(tmp_path / "corpora"))

    external.main(str(recipe))
    [prepared] = (tmp_path / "corpora").iterdir()
    assert prepared.read_bytes() == expected.read_bytes()
    prepared.write_bytes(b"{}\n")
    with pytest.raises(SystemExit, match="is not the corpus"):
        external.main(str(recipe))
