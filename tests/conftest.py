"""A tiny random OPF checkpoint, written by transformers, stands in for the real one."""

import os

import pytest

from piigate.cli.speech import system_language

if system_language() != "en":  # the tests read the commands' messages in English
    os.environ["LC_ALL"] = "C.UTF-8"

# Not in BIOES order, as a fine-tuned checkpoint's classes need not be.
CLASSES = [f"{part}-{label}" for part in "SBEI" for label in ("private_person", "AGE")] + ["O"]


def pytest_configure(config):
    config.addinivalue_line("markers", "real_model: needs a published model, which it may download")


@pytest.fixture(scope="session")
def reference():
    import torch
    import transformers

    config = transformers.OpenAIPrivacyFilterConfig(
        vocab_size=257,
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        head_dim=16,
        num_local_experts=6,
        num_experts_per_tok=2,
        sliding_window=5,
        swiglu_limit=1.5,
        pad_token_id=None,
        eos_token_id=None,
        id2label=dict(enumerate(CLASSES)),
    )
    model = transformers.OpenAIPrivacyFilterForTokenClassification(config).eval()
    generator = torch.Generator().manual_seed(0)
    for name, parameter in model.named_parameters():
        values = torch.randn(parameter.shape, generator=generator) * 0.2 + ("norm" in name)
        parameter.data = values.bfloat16().float()
    return model


@pytest.fixture(scope="session")
def checkpoint(reference, tmp_path_factory):
    import tokenizers

    folder = tmp_path_factory.mktemp("opf")
    stored = {name: tensor.bfloat16() for name, tensor in reference.state_dict().items()}
    reference.save_pretrained(folder, state_dict=stored)
    byte_level = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    vocabulary = {byte: number for number, byte in enumerate(sorted(byte_level.alphabet()))}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    tokenizer.pre_tokenizer = byte_level
    tokenizer.add_special_tokens(["<|endoftext|>"])
    tokenizer.enable_truncation(100)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder
