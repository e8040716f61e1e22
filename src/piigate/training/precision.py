"""Training's arithmetic. Inference never uses bfloat16, so that it agrees across machines."""

import torch


def has_bfloat16(device: torch.device) -> bool:
    """Whether the processor multiplies bfloat16 itself. Others emulate it, slowly."""
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def fast_products(device: torch.device) -> torch.autocast:
    """Within the block, matrix products are in bfloat16 where that is faster."""
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(device))
