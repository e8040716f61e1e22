"""A BERT-like encoder over texts laid end to end, without padding each one."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor

from piigate.compact.features import Indices
from piigate.errors import InputError
from piigate.lowrank import size_of

_WIDTH = 192  # tokens in a row of the batch, and so in a window
_CONTEXT = 24  # tokens that a window reads on each side of those that it decides
_LINE_END = "¶"  # most tokenizers read a line end as a space
_ROWS_AT_ONCE = 4  # in inference; more would leave the processor's cache
_SAMPLED_TOKENS = 5000


class _Window(NamedTuple):
    """Tokens by their place among all the texts' tokens."""

    read: range
    kept: range


def _windows(lengths: Sequence[int], room: int) -> Iterator[_Window]:
    context, first = min(_CONTEXT, room // 4), 0
    for length in lengths:
        done, last = first, first + length
        while done < last:
            start = max(first, done - context)
            end = min(start + room, last)
            until = last if end == last else end - context
            yield _Window(range(start, end), range(done, until))
            done = until
        first = last


def _packed(windows: Sequence[_Window], width: int) -> Iterator[tuple[_Window, int]]:
    """Each window with its place in the flattened batch: longest first, in the first free row."""
    used: list[int] = []
    for window in sorted(windows, key=lambda window: -len(window.read)):
        size = len(window.read) + 2
        row = next((n for n, taken in enumerate(used) if taken + size <= width), len(used))
        if row == len(used):
            used.append(0)
        yield window, row * width + used[row]
        used[row] += size


class Encoder:
    """`layers` keeps only that many of the lowest layers."""

    def __init__(self, folder: Path, layers: int | None = None) -> None:
        options: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
        verbosity = transformers.logging.get_verbosity()
        transformers.logging.set_verbosity(logging.ERROR)  # it would list the weights left unused
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            self.model, report = transformers.AutoModel.from_pretrained(
                folder,
                use_safetensors=True,
                trust_remote_code=False,
                dtype=torch.float32,
                add_pooling_layer=False,
                attn_implementation="sdpa",
                output_loading_info=True,
                **options,
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        except (
            ImportError,
            OSError,
            RuntimeError,
            SafetensorError,
            TypeError,
            ValueError,
        ) as error:
            raise InputError(f"{folder}: not a usable BERT or RoBERTa encoder: {error}") from None
        finally:
            transformers.logging.set_verbosity(verbosity)
        if report["missing_keys"]:
            raise InputError(f"{folder} lacks {min(report['missing_keys'])}")
        if not tokenizer.is_fast:
            raise InputError(f"{folder} needs a tokenizer that gives offsets (tokenizer.json)")
        self.model.eval().requires_grad_(False)
        self.hidden_size: int = self.model.config.hidden_size
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.encode_special_tokens = True  # "<s>" in a document is plain text
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._opening, self._closing = tokenizer("")["input_ids"]
        self._unknown: int = tokenizer.unk_token_id
        self._unit = size_of(self.model.get_input_embeddings().weight[:_SAMPLED_TOKENS])
        # RoBERTa and its kin count positions from after the padding id.
        padding = getattr(self.model.embeddings, "padding_idx", None)
        self._first_position = 0 if padding is None else padding + 1
        self._width = min(_WIDTH, self.model.config.max_position_embeddings - self._first_position)

    def tokenize(self, text: str) -> tuple[Indices, Indices]:
        encoded = self._tokenizer.encode(text.replace("\n", _LINE_END), add_special_tokens=False)
        ids, offsets = encoded.ids or [self._unknown], encoded.offsets or [(0, len(text))]
        return np.array(ids, np.int64), np.array(offsets, np.int64)

    def encode(self, ids: Indices, lengths: Sequence[int], added: Tensor) -> Tensor:
        """Windows share the batch's rows, and each attends only to itself."""
        width = min(self._width, len(ids) + 2 * len(lengths))
        placed = list(_packed(list(_windows(lengths, width - 2)), width))
        size = (max(place for _, place in placed) // width + 1) * width
        opening, closing = len(ids), len(ids) + 1
        tokens = np.full(size, closing)  # what fills each slot, as an index into `embeddings`
        positions, owners = np.zeros((2, size), np.int64)
        slots = np.empty(len(ids), np.int64)  # where each token is decided
        for number, ((read, kept), place) in enumerate(placed, 1):
            here = slice(place, place + len(read) + 2)
            tokens[here] = [opening, *read, closing]
            positions[here], owners[here] = range(len(read) + 2), number
            slots[kept.start : kept.stop] = np.array(kept) + (place + 1 - read.start)

        def tensor(array: Indices) -> Tensor:
            return torch.from_numpy(array).to(added.device)

        every_id = np.append(ids, [self._opening, self._closing])
        embeddings = self.model.get_input_embeddings()(tensor(every_id))
        embeddings[: len(ids)] += added * self._unit
        batch = (
            embeddings.index_select(0, tensor(tokens)).view(-1, width, self.hidden_size),
            tensor(positions + self._first_position).view(-1, width),
            tensor(owners).view(-1, width),
        )
        step = size if torch.is_grad_enabled() else _ROWS_AT_ONCE
        parts = zip(*(part.split(step) for part in batch), strict=True)
        hidden = torch.cat([self._run(*part) for part in parts])
        return hidden.flatten(0, 1).index_select(0, tensor(slots))

    def _run(self, embeddings: Tensor, positions: Tensor, owners: Tensor) -> Tensor:
        hidden: Tensor = self.model(
            inputs_embeds=embeddings,
            position_ids=positions,
            token_type_ids=torch.zeros_like(positions),
            attention_mask=owners[:, None, :, None] == owners[:, None, None, :],
        ).last_hidden_state
        return hidden
