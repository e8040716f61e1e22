"""Training in bfloat16 takes paths of its own, which must agree with float32's."""

import pytest
import torch

from piigate.opf.attention import attend
from piigate.training.precision import fast_products, has_bfloat16

CPU = torch.device("cpu")
pytestmark = pytest.mark.skipif(not has_bfloat16(CPU), reason="the processor has no bfloat16")


def assert_both_precisions_agree(function, *inputs):
    def output_and_gradients():
        leaves = [tensor.clone().requires_grad_() for tensor in inputs]
        output = function(*leaves).float()
        weights = torch.randn(output.shape, generator=torch.Generator().manual_seed(1))
        return output, *torch.autograd.grad((output * weights).sum(), leaves)

    expected = output_and_gradients()
    with fast_products(CPU):
        found = output_and_gradients()
    for rounded, exact in zip(found, expected, strict=True):
        assert 0 < (rounded - exact).norm() < 0.08 * exact.norm()


@pytest.mark.parametrize("tokens", [3, 700])
@pytest.mark.parametrize("limit", [7.0, 0.5])
def test_frozen_experts(tagger, tokens, limit):
    torch.manual_seed(0)
    mixture = tagger.network.model.layers[0].mlp.requires_grad_(False)
    mixture.experts.limit = limit
    hidden = torch.randn(tokens, tagger.network.config.hidden_size)
    choices, shares = mixture.route(hidden)

    def added(hidden, shares):
        return mixture.experts(torch.zeros_like(hidden), hidden, choices, shares, map)

    assert_both_precisions_agree(added, hidden, shares)


@pytest.mark.parametrize("is_banded", [False, True])
def test_attention_with_shared_keys(is_banded):
    torch.manual_seed(0)
    mask = torch.full((5, 9), -torch.inf).triu(3) if is_banded else None
    heads = torch.randn(1, 6, 5, 8), torch.randn(1, 2, 9, 8), torch.randn(1, 2, 9, 8)
    assert_both_precisions_agree(lambda *heads: attend(*heads, mask, scale=0.3), *heads)
