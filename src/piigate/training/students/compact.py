"""The built-in kind of detector as a student.

Moving any of its weights shifts every logit a little, and 8-bit rounding adds noise of its own,
so some near-tie on some regression set would flip. The weights therefore stay as they are, and
new layers learn in their place. These end in a ReLU, and are trained to be silent on other text:
where they are, the detector gives exactly what it gave before.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn

from piigate.compact.features import Featurizer
from piigate.compact.model import Model
from piigate.compact.pipeline import Pipeline
from piigate.compact.tagger import Tagger
from piigate.models import Detect
from piigate.text.folding import fold
from piigate.training.examples import Example, allowed_classes, class_bias, text_of
from piigate.training.graph import with_graph
from piigate.training.network import Dropout, Network
from piigate.training.students import Outputs
from piigate.training.students.settings import RepairSettings

_CLEARANCE = 1.0  # how far below zero a unit should stay on other text


class _Patch(nn.Linear):
    """A convolution that starts silent. The network applies the ReLU."""

    def __init__(self, width: int) -> None:
        super().__init__(3 * width, width)
        nn.init.normal_(self.weight, std=1e-3)
        nn.init.constant_(self.bias, -_CLEARANCE)
        self.activity = torch.zeros(0)

    def forward(self, rows: Tensor) -> Tensor:
        x = super().forward(rows)
        self.activity = (x + _CLEARANCE).relu().mean(1)
        # A silent unit still learns, the less the further it is from firing. The tiny sum keeps
        # the network's ReLU from stopping that gradient.
        smooth = nn.functional.softplus(x)
        return x.detach().relu() + (smooth - smooth.detach()) + 1e-20


class CompactStudent:
    defaults = RepairSettings(
        steps=180, batch_characters=4000, watched_characters=300_000, learning_rate=0.003
    )
    reach = 60
    reads_captions = True

    def __init__(self, folder: Path) -> None:
        self._model = model = Model.load(folder)
        self.labels = model.labels
        self._featurize = Featurizer(model.lexicon)
        self._base, self._network = self._frozen(), self._frozen()
        # One layer before the context is gathered, and one after.
        self._patches = [_Patch(model.shape.word_width) for _ in range(2)]
        self._network.shape = replace(model.shape, context=(1, *model.shape.context, 2))
        self._network.context.insert(0, self._patches[0])
        self._network.context.append(self._patches[1])

    def _frozen(self) -> Network:
        model = self._model
        network = Network(model.shape, model.lexicon, 1 + 4 * len(model.labels), Dropout(0, 0))
        network.continue_from(model, model.labels)
        return network.requires_grad_(False)

    def view(self, text: str) -> str:
        return fold(text).text

    def read(self, examples: Sequence[Example]) -> Outputs:
        texts = [text_of(example) for example in examples]
        features = self._featurize(texts)
        logits = self._network(features)[1:]
        activity = torch.stack([patch.activity for patch in self._patches]).sum(0)
        return Outputs(
            logits,
            self._base(features)[1:],
            torch.from_numpy(allowed_classes(examples, self.labels)),
            list(map(len, texts)),
            activity[features["word"][1:]],
        )

    def parameters(self) -> list[Tensor]:
        return [parameter for patch in self._patches for parameter in patch.parameters()]

    def save(self, folder: Path, bias: Mapping[str, float]) -> None:
        weights = {name: p.detach().numpy().copy() for name, p in self._network.named_parameters()}
        weights["head.bias"] += class_bias(bias, self.labels)
        with_graph(replace(self._model, shape=self._network.shape, weights=weights)).save(folder)

    def saved(self, folder: Path) -> Detect:
        return Pipeline(Tagger.load(folder))
