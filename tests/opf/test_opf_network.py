import json
import shutil

import pytest
import torch

from piigate import InputError, opf
from piigate.bioes import class_names

# Around the band, a tile and a block, with an empty sequence among them.
LENGTHS = [1, 6, 0, 7, 64, 65, 700, 3]
IDS = torch.randint(256, (sum(LENGTHS),), generator=torch.Generator().manual_seed(0))


def reference_logits(reference):
    rows = {name: row for row, name in reference.config.id2label.items()}
    order = [rows[name] for name in class_names(["private_person", "AGE"])]
    alone = [reference(ids[None]).logits[0] for ids in IDS.split(LENGTHS) if len(ids)]
    return torch.cat(alone)[:, order]


@pytest.fixture(params=[1, 3])
def threads(request):
    before = torch.get_num_threads()
    torch.set_num_threads(request.param)
    yield request.param
    torch.set_num_threads(before)


@torch.no_grad()
def test_packed_logits_match_transformers(tagger, reference, threads):
    logits = tagger.network(IDS, LENGTHS)
    assert tagger.network.labels == ("PERSON", "AGE")
    torch.testing.assert_close(logits, reference_logits(reference), atol=1e-4, rtol=0)
    assert torch.get_num_threads() == threads


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@torch.no_grad()
def test_cuda_is_the_default_and_matches_transformers(checkpoint, reference):
    logits = opf.load(checkpoint).network(IDS.cuda(), LENGTHS)
    torch.testing.assert_close(logits.cpu(), reference_logits(reference), atol=1e-3, rtol=0)


@pytest.mark.parametrize("frozen", [(), ("gate_up_proj", "down_proj", "embed_tokens.weight")])
def test_gradients_match_transformers(tagger, reference, frozen):
    network = tagger.network if frozen else tagger.network.float()
    trained = {
        name: parameter.requires_grad_()
        for name, parameter in network.model.named_parameters()
        if not name.endswith(frozen)
    }
    theirs = [reference.model.get_parameter(name) for name in trained]
    actual = torch.autograd.grad(network(IDS, LENGTHS).square().mean(), list(trained.values()))
    expected = torch.autograd.grad(reference_logits(reference).square().mean(), theirs)
    torch.testing.assert_close(actual, expected, atol=1e-5, rtol=1e-3)


def test_a_new_head_keeps_the_rows_of_shared_labels(tagger):
    before = tagger.network(IDS, LENGTHS)
    tagger.network.replace_head(["ID", "DATE", "PERSON"])
    after = tagger.network(IDS, LENGTHS)
    assert after.shape[1] == 13
    assert after.requires_grad
    torch.testing.assert_close(after[:, [0, 9, 10, 11, 12]], before[:, :5])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model_type": "bert"}, "model_type is bert"),
        ({"id2label": {"0": "O", "1": "B-x", "2": "I-x"}}, "classes are not"),
        ({"rope_parameters": {"rope_type": "default"}}, "not plain YaRN"),
        ({"hidden_size": 64}, "size mismatch"),
    ],
)
def test_another_kind_of_checkpoint_is_refused(checkpoint, tmp_path, change, cause):
    config = shutil.copytree(checkpoint, tmp_path / "copy") / "config.json"
    config.write_bytes(json.dumps(json.loads(config.read_bytes()) | change).encode())
    with pytest.raises(InputError, match=cause):
        opf.load(config.parent)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_cut_or_missing_file_is_refused(checkpoint, tmp_path, name):
    file = shutil.copytree(checkpoint, tmp_path / "copy") / name
    file.write_bytes(file.read_bytes()[:-40])
    with pytest.raises(InputError, match="not a usable"):
        opf.load(file.parent)
    file.unlink()
    with pytest.raises(InputError, match=f"has no {name}"):
        opf.load(file.parent)
