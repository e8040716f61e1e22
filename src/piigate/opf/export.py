"""Whole checkpoints for other programs: transformers, and OpenAI's `opf` package.

The large tensors go from the mapped checkpoint to the new file without a copy in memory.
"""

import json
import math
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import torch
from torch import Tensor

from piigate import adapter
from piigate.bioes import class_names
from piigate.errors import InputError
from piigate.files import atomic_write, write_text
from piigate.opf.checkpoint import open_model
from piigate.opf.config import Config
from piigate.opf.network import Network
from piigate.tensors import write_tensors

_TOKENIZER_CONFIG = {  # the published model's, which the runtime has no need to download
    "tokenizer_class": "TokenizersBackend",
    "eos_token": "<|endoftext|>",
    "pad_token": "<|endoftext|>",
    "model_input_names": ["input_ids", "attention_mask"],
    "model_max_length": 128_000,
}
_NATIVE_IN_LAYER = {
    "attn.norm.scale": "input_layernorm.weight",
    "attn.out.weight": "self_attn.o_proj.weight",
    "attn.out.bias": "self_attn.o_proj.bias",
    "mlp.norm.scale": "post_attention_layernorm.weight",
    "mlp.gate.weight": "mlp.router.weight",
    "mlp.gate.bias": "mlp.router.bias",
    "mlp.swiglu.weight": "mlp.experts.gate_up_proj",
    "mlp.swiglu.bias": "mlp.experts.gate_up_proj_bias",
    "mlp.out.weight": "mlp.experts.down_proj",
    "mlp.out.bias": "mlp.experts.down_proj_bias",
}


def export(
    model: str | Path,
    folder: Path,
    format: Literal["transformers", "opf"] = "transformers",
    *,
    drop_bias: bool = False,
) -> None:
    """Write a model that `opf.load` reads to a new or empty folder, whole or not at all."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists. Name a new or empty folder.")
    if Path(model, adapter.FILE).is_file():
        raise InputError(
            f"{model} cannot be exported: its dictionary adapter needs Sudachi's words and "
            "piigate's word lists as inputs, which neither transformers nor opf supplies. Run it "
            "with --detector, or train an OPF model that has no adapter."
        )
    source, network, _ = open_model(model, device="cpu")
    if drop_bias:
        network.score.bias.detach().zero_()
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", suffix=".partial", dir=folder.parent) as scratch:
        new = Path(scratch, "new")
        if format == "opf":
            write_native(network, new)
        else:
            write_transformers(network.state_dict(), network.labels, source, new)
        if folder.exists():
            folder.rmdir()
        new.rename(folder)


def write_transformers(
    tensors: Mapping[str, Tensor], labels: Sequence[str], source: Path, folder: Path
) -> None:
    """`source` is the checkpoint whose shape and tokenizer the tensors have."""
    classes = class_names(labels)
    config = json.loads((source / "config.json").read_bytes())
    config.pop("num_labels", None)
    config["id2label"] = dict(enumerate(classes))
    config["label2id"] = {name: row for row, name in enumerate(classes)}
    config["dtype"] = "float32"  # the arithmetic that it was trained and judged in
    write_tensors(folder / "model.safetensors", tensors, {"format": "pt"})
    _write_json(folder / "tokenizer_config.json", _TOKENIZER_CONFIG)
    with atomic_write(folder / "tokenizer.json") as file:
        file.write((source / "tokenizer.json").read_bytes())
    _write_json(folder / "config.json", config)


def write_native(network: Network, folder: Path) -> None:
    """The format of OpenAI's `opf` package, which always tokenizes as the published model does."""
    config = _native_config(network.config, network.labels)
    rows = zip(class_names(network.labels), network.score.bias.tolist(), strict=True)
    if biased := dict.fromkeys(name.split("-", 1)[-1] for name, bias in rows if bias):
        raise InputError(
            f"the model has a bias on {', '.join(biased)}, and the opf format has no place for "
            "one. Use --format transformers or, accepting other spans than the gates judged, "
            "--drop-bias."
        )
    write_tensors(folder / "model.safetensors", _native_tensors(network))
    _write_json(folder / "config.json", config)


def _native_tensors(network: Network) -> dict[str, Tensor]:
    native: dict[str, Tensor] = {
        "embedding.weight": network.model.embed_tokens.weight,
        "norm.scale": network.model.norm.weight,
        "unembedding.weight": network.score.weight,
    }
    for number, layer in enumerate(network.model.layers):
        ours = layer.state_dict()
        block = {name: ours[our_name] for name, our_name in _NATIVE_IN_LAYER.items()}
        for part in "weight", "bias":
            block[f"attn.qkv.{part}"] = torch.cat(
                [ours[f"self_attn.{x}_proj.{part}"] for x in "qkv"]
            )
        block["attn.sinks"] = ours["self_attn.sinks"] / math.log(2)
        native |= {f"block.{number}.{name}": tensor for name, tensor in block.items()}
    return native


def _native_config(config: Config, labels: Sequence[str]) -> dict[str, object]:
    rope = config.rope_parameters
    if (config.rms_norm_eps, config.swiglu_alpha) != (1e-5, 1.702) or rope.get("truncate", True):
        raise InputError(
            "the opf format needs the published model's rms_norm_eps, swiglu_alpha and rope "
            "`truncate`. Use --format transformers."
        )
    same = "vocab_size", "hidden_size", "intermediate_size", "num_hidden_layers", "swiglu_limit"
    heads = "num_attention_heads", "num_key_value_heads", "head_dim"
    return {
        "model_type": "privacy_filter",
        "encoding": "o200k_base",
        "param_dtype": "bfloat16",
        "span_class_names": ["O", *labels],
        "num_labels": len(class_names(labels)),
        **{key: getattr(config, key) for key in (*same, *heads)},
        "num_experts": config.num_local_experts,
        "experts_per_token": config.num_experts_per_tok,
        "sliding_window": 2 * config.sliding_window + 1,
        "bidirectional_context": True,
        "bidirectional_left_context": config.sliding_window,
        "bidirectional_right_context": config.sliding_window,
        "initial_context_length": rope["original_max_position_embeddings"],
        "rope_theta": rope["rope_theta"],
        "rope_scaling_factor": rope["factor"],
        "rope_ntk_alpha": rope["beta_slow"],
        "rope_ntk_beta": rope["beta_fast"],
    }


def _write_json(path: Path, value: Mapping[str, object]) -> None:
    write_text(path, json.dumps(value, indent=2) + "\n")
