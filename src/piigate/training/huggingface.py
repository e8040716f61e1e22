"""Fine-tune a Hugging Face encoder, such as XLM-RoBERTa."""

from dataclasses import replace
from pathlib import Path

import torch

from piigate.huggingface.delta import Delta, Tuning
from piigate.training.adapted import AdaptedTrainer, starting_adapter
from piigate.training.mixture import Mixture
from piigate.training.precision import has_bfloat16
from piigate.training.settings import TrainingSettings


def adapted_trainer(
    mixture: Mixture, settings: TrainingSettings, start: Path | str, checkpoint: Path | None
) -> AdaptedTrainer:
    torch.manual_seed(settings.seed)
    delta = replace(Delta.of(start, settings.layers), compact_share=settings.compact_share)
    tuning = Tuning(delta, settings.rank, reopen=True)
    if has_bfloat16(tuning.encoder.model.device):
        tuning.use_bfloat16()
    layers = starting_adapter(start, settings.labels, tuning.encoder.hidden_size)
    return AdaptedTrainer(mixture, settings, tuning, tuning.encoder, layers, checkpoint)
