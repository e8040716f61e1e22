"""Banded attention with sinks, over sequences laid end to end."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from piigate.opf.compute import Linear
from piigate.opf.config import Config

TILE = 64  # queries per attention call in a sequence longer than the band
BLOCK = 512  # rows per task: few enough for intermediate results to stay in cache
EXTRA = 8  # coordinates added to a head: one carries the sink, the rest keep kernels aligned


def rotary_embeddings(config: Config, positions: Tensor) -> Tensor:
    """YaRN rotary embeddings as complex numbers, one row per position."""
    rope, size = config.rope_parameters, config.head_dim
    base, factor = rope["rope_theta"], rope["factor"]
    low, high = (
        size * math.log(rope["original_max_position_embeddings"] / (turns * math.tau), base) / 2
        for turns in (rope["beta_fast"], rope["beta_slow"])
    )
    if rope.get("truncate", True):
        low, high = math.floor(low), math.ceil(high)
    low, high = max(low, 0), min(high, size - 1)
    period = base ** (torch.arange(0, size, 2) / size)
    kept = 1 - ((torch.arange(size // 2) - low) / (high - low)).clamp(0, 1)
    frequency = 1 / (factor * period) * (1 - kept) + 1 / period * kept
    angle = positions[:, None] * frequency
    return torch.complex(angle.cos(), angle.sin()) * (1 + 0.1 * math.log(factor))


def rotate(heads: Tensor, rotations: Tensor) -> Tensor:
    pairs = torch.view_as_complex(torch.unflatten(heads, -1, (-1, 2)))
    return torch.view_as_real(pairs * rotations).flatten(-2)


class Tile(NamedTuple):
    """Rows of one sequence, and those of its rows that lie within their band."""

    queries: range
    keys: range
    mask: Tensor | None


class Block:
    """Consecutive tiles: the rows of a pack that one task computes, and the rows that it reads."""

    def __init__(self, tiles: Sequence[Tile], rotations: Tensor) -> None:
        first, last = tiles[0].keys.start, tiles[-1].keys.stop
        self.reads = slice(first, last)
        self.computes = slice(tiles[0].queries.start - first, tiles[-1].queries.stop - first)
        self.rotations = rotations[self.reads, None]
        self.query_counts = [len(tile.queries) for tile in tiles]
        self.key_counts = [1 + len(tile.keys) for tile in tiles]
        self.masks = [tile.mask for tile in tiles]
        keys = [row for tile in tiles for row in (last, *tile.keys)]  # `last` is the sink's row
        self.keys = torch.tensor(keys, device=rotations.device) - first


def plan_blocks(config: Config, lengths: Sequence[int], device: torch.device) -> list[Block]:
    """A sequence is tiled by its length alone, so its neighbours in a pack do not affect it."""
    band = config.sliding_window

    @cache
    def mask(queries: int, before: int, after: int) -> Tensor:
        distance = torch.arange(-before, queries + after) - torch.arange(queries)[:, None]
        visible = F.pad(distance.abs() <= band, (1, 0), value=True)
        return torch.where(visible, 0.0, -math.inf).to(device)

    tiles = []
    for first, last in pairwise(accumulate(filter(None, lengths), initial=0)):
        if last - first <= band + 1:
            tiles.append(Tile(range(first, last), range(first, last), None))
            continue
        for start in range(first, last, TILE):
            end = min(start + TILE, last)
            keys = range(max(first, start - band), min(last, end + band))
            visible = mask(end - start, start - keys.start, keys.stop - end)
            tiles.append(Tile(range(start, end), keys, visible))
    positions = torch.cat([torch.arange(length) for length in lengths])
    rotations = rotary_embeddings(config, positions).to(device)
    runs = groupby(tiles, lambda tile: tile.queries.start // BLOCK)
    return [Block(list(run), rotations) for _, run in runs]


def attend(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, scale: float) -> Tensor:
    """In bfloat16, plain products train four times as fast as the fused kernel."""
    if not torch.is_autocast_enabled("cpu"):
        return F.scaled_dot_product_attention(query, key, value, mask, scale=scale, enable_gqa=True)
    # The heads that share a key are laid end to end, as if they were more queries.
    sharing = query.shape[1] // key.shape[1]
    scores = (query * scale).reshape(key.shape[1], -1, query.shape[3]) @ key[0].mT
    if mask is not None:
        scores = scores + mask.repeat(sharing, 1)
    return (scores.softmax(-1) @ value[0]).view(query.shape)


class Attention(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        width, size = config.hidden_size, config.head_dim
        self.head_dim = size
        self.q_proj = Linear(width, config.num_attention_heads * size)
        self.k_proj = Linear(width, config.num_key_value_heads * size)
        self.v_proj = Linear(width, config.num_key_value_heads * size)
        self.o_proj = Linear(config.num_attention_heads * size, width)
        self.sinks = nn.Parameter(torch.zeros(config.num_attention_heads))

    def forward(self, hidden: Tensor, block: Block) -> Tensor:
        """From the rows that the block reads to the rows that it computes."""
        size = self.head_dim
        query = self.q_proj(hidden[block.computes]).unflatten(1, (-1, size))
        query = rotate(query, block.rotations[block.computes])
        key = rotate(self.k_proj(hidden).unflatten(1, (-1, size)), block.rotations)
        value = self.v_proj(hidden).unflatten(1, (-1, size))

        # Fused kernels have no sinks. So the sink is one more key, of zero value, that alone
        # has the extra coordinate in which every query holds its head's sink logit.
        sinks = F.pad(self.sinks[:, None] * size**0.5, (0, EXTRA - 1))
        query = torch.cat([query, sinks.expand(len(query), -1, -1)], dim=-1)
        key, value = (F.pad(part, (0, EXTRA, 0, 0, 0, 1)) for part in (key, value))
        key[-1, :, size] = 1

        def tiles(rows: Tensor, counts: list[int]) -> Sequence[Tensor]:
            return torch.split(rows.transpose(0, 1)[None], counts, dim=2)

        mixed = [
            attend(*tile, scale=size**-0.5)
            for tile in zip(
                tiles(query, block.query_counts),
                tiles(key.index_select(0, block.keys), block.key_counts),
                tiles(value.index_select(0, block.keys), block.key_counts),
                block.masks,
                strict=True,
            )
        ]
        joined = torch.cat([tile[0, :, :, :size].transpose(0, 1) for tile in mixed])
        output: Tensor = self.o_proj(joined.flatten(1))
        return output
