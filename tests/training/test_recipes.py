import pytest

from piigate import InputError
from piigate.training.recipe import read_recipe

OPF = 'model = "opf"\n'


@pytest.fixture
def read(tmp_path):
    def read(text, source=""):
        text = f'version = 1\nname = "ward"\n{text}\n[[sources]]\nset = "notes"\n{source}\n'
        (tmp_path / "recipe.toml").write_text(text, encoding="utf-8")
        return read_recipe(tmp_path / "recipe.toml")

    return read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", (8000, 0.0005, 2)),
        (OPF, (2200, 0.02, 2)),
        (OPF + 'start_from = "b2"', (2200, 0.01, 2)),
        (OPF + "[finishing]", (2200, 0.01, 2)),
        (OPF + "[settings]\nfull = true", (2200, 0.001, 1)),
        (OPF + "[settings]\nbatch_characters = 8000\nlearning_rate = 0.0005", (8000, 0.0005, 2)),
    ],
)
def test_defaults_suit_the_kind(read, text, expected):
    recipe = read(text)
    last = recipe.finishing or recipe.settings
    assert (last.batch_characters, last.learning_rate, last.threads) == expected


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (['base = "models/opf"'], '`base` is for model = "opf"'),
        (["[settings]\nrank = 64"], '`rank` is for model = "opf"'),
        (["[finishing]\nfull = true"], '`full` is for model = "opf"'),
        ([OPF + "[settings]\ndropout = 0.1"], '`dropout` is for model = "compact"'),
        ([OPF + "[settings.shape]"], '`shape` is for model = "compact"'),
        ([OPF, "mine = true"], '`mine` is for model = "compact"'),
        ([OPF + "[settings]\nfull = true\nrank = 8"], "`rank` does not apply"),
        ([OPF + "[settings]\nfull = true\n[finishing]"], "needs `full = true`"),
        ([OPF + 'base = "a"\nstart_from = "b"'], "either `base` or `start_from`"),
        ([OPF + "[settings]\nlabels = []"], "one or more labels"),
        ([OPF + '[settings]\nlabels = ["ID", "ID"]'], "each once"),
        (["", 'marks = "names.txt"'], "`marks` is for an `external`"),
        (["", 'format = "jaquad"'], "needs `marks`"),
        (["", "lines = [1, 9]"], "`lines` is for an `external`"),
        ([OPF + "settings = 3"], "Expected `object`"),
    ],
)
def test_a_key_that_cannot_apply_is_refused(read, parts, message):
    with pytest.raises(InputError, match=f"recipe.toml: .*{message}"):
        read(*parts)


def test_a_model_that_continues_from_a_built_in_one_keeps_its_labels(tmp_path):
    file = tmp_path / "recipe.toml"
    lines = ["version = 1", 'name = "a"', 'start_from = "compact"', 'sources = [{set = "a"}]']
    file.write_text("\n".join([*lines, "[finishing]"]), encoding="utf-8")
    recipe = read_recipe(file)
    assert {"SECRET", "URL"} < set(recipe.settings.labels) == set(recipe.finishing.labels)
