"""Text to token ids, with the characters that each token covers."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tokenizers
from numpy.typing import NDArray

from piigate.errors import InputError

SURROGATE = re.compile("[\ud800-\udfff]")


class Tokens(NamedTuple):
    ids: NDArray[np.int64]
    offsets: NDArray[np.int64]  # (start, end); tokens that share a character's bytes overlap


class Tokenizer:
    def __init__(self, path: Path) -> None:
        try:
            self._inner = tokenizers.Tokenizer.from_file(str(path))
        except Exception as error:  # the library raises nothing narrower
            raise InputError(f"{path}: not a usable tokenizer: {error}") from None
        self._inner.encode_special_tokens = True  # "<|endoftext|>" in a document is plain text
        self._inner.no_truncation()
        self._inner.no_padding()

    def __call__(self, text: str) -> Tokens:
        encoding = self._inner.encode(SURROGATE.sub("\ufffd", text), add_special_tokens=False)
        offsets = np.array(encoding.offsets, np.int64).reshape(-1, 2)
        return Tokens(np.array(encoding.ids, np.int64), offsets)
