"""Running a fine-tuned encoder."""

from pathlib import Path

from piigate.adapter.layers import Adapter
from piigate.adapter.network import AdaptedNetwork
from piigate.compact.tagger import Tagger
from piigate.huggingface.delta import Delta


def load_tagger(folder: Path) -> Tagger:
    encoder = Delta.load(folder).encoder()
    return AdaptedNetwork(encoder, Adapter.load(folder).to(encoder.model.device)).tagger()
