"""The model's arithmetic, written once for numpy and, in training, for torch.

An encoder turns each text into a vector. Three heads read those: what a text is alone, what part
each cell plays in the layout, and what a field holds.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from piigate.labels import KNOWN_LABELS
from piigate.tables.decisions import KEEP, TEXT

ACTIONS = (*KNOWN_LABELS, KEEP, TEXT)
CAPTION = "caption"
TEXT_CLASSES = (*ACTIONS, CAPTION)
LAYOUT_LAYERS = 3

Array = Any  # numpy's or torch's


class Role(IntEnum):
    LOOSE = 0  # a title or a note
    HEADING = 1  # names the cells below it
    CAPTION = 2  # names the cells to its right
    UNDER = 3  # a value of its column
    BESIDE = 4  # a value of the caption to its left


@dataclass(frozen=True)
class Network:
    weights: Mapping[str, Array]
    take: Callable[[Array, Array], Array]  # the rows with these numbers
    mean: Callable[[Array, Array], Array]  # the mean row of each group; groups count from 0
    join: Callable[[Sequence[Array]], Array]  # side by side

    def encode(self, features: Array, meanings: Array) -> Array:
        """`features` is the sum of each text's rows of the table of features."""
        return self._layer("encoder", self.join([features, self._dense("meaning", meanings)]))

    def text_classes(self, texts: Array) -> Array:
        return self._dense("text", texts)

    def roles(self, texts: Array, cells: Mapping[str, Array]) -> Array:
        """Each cell looks at its neighbours, its row and its column, several times over."""
        own = self.take(texts, cells["text"])
        state = self._layer("cell", self.join([own, cells["position"]]))
        for layer in range(LAYOUT_LAYERS):
            near = self.take(state, cells["near"].reshape(-1)).reshape(
                len(state), -1, state.shape[1]
            )
            near = (near * cells["has_near"][:, :, None]).reshape(len(state), -1)
            lines = [self.take(self.mean(state, cells[n]), cells[n]) for n in ("row", "column")]
            state = state + self._layer(f"layout{layer}", self.join([state, near, *lines]))
        return self._dense("role", state)

    def actions(self, texts: Array, fields: Mapping[str, Array]) -> Array:
        """Each field is judged with the heading to its left, then with the gist of the others."""
        heading, upper, left = (self.take(texts, fields[n]) for n in ("heading", "upper", "left"))
        values = self.mean(self.take(texts, fields["value"]), fields["owner"])
        left = self._layer("left", left) * fields["has_context"]
        own = self.join([heading, upper, values, left, fields["spread"]])
        state = self._layer("field", own)
        gist = self._layer("gist", state)
        table = self.take(self.mean(gist, fields["table"]), fields["table"])
        around = self.join([table, *(self.take(gist, fields[n]) for n in ("before", "after"))])
        state = state + self._layer("around", self.join([state, around * fields["has_context"]]))
        return self._dense("action", state) + self._dense("direct", own)

    def _dense(self, name: str, inputs: Array) -> Array:
        return inputs @ self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def _layer(self, name: str, inputs: Array) -> Array:
        return self._dense(name, inputs).clip(min=0)
