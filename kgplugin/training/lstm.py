"""The context network in PyTorch, and the loop that trains it. `exported` gives the arrays that reading uses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import trange

from kgplugin.lists.compiled_loops import Array, kernel
from kgplugin.lists.model.network import LAYERS, Network
from kgplugin.lists.model.network_inputs import INPUTS, KEYS, SPELLED, rows_of
from kgplugin.lists.model.tags import FIRST_KIND

WIDTH = 64
"""Of the embeddings, and of each direction's state. Reading takes time by its square."""
ROWS = 1 << 16
LENGTH = 160
"""The words of one window of a batch."""
FROM_THE_TOP = 0.1
"""The share of windows that start where a page does, as reading does."""
HEAD_WEIGHTS = 2.0, 1.0, 1.0, 0.2
HIDDEN_FEATURES = 0.04
"""The share of windows in which each feature but the spelling is hidden throughout."""
KIND_GAIN = 10
"""The offsets of the kinds learn so much faster, before the LSTM learns to guess the kind in their stead."""
WARM_UP = 50
WEIGHT_DECAY = 0.05


class Schedule(NamedTuple):
    steps: int
    rate: float
    embedding_rate: float
    dropout: float
    hidden_words: float
    """The share of words that are shown as unknown."""


class Source(NamedTuple):
    """Pages end to end, and how many windows of each batch come from them."""

    keys: Array
    targets: Array
    """A tag for each head or, from a teacher, a probability for each move."""
    starts: Array
    """The first word of each page."""
    windows: int


class Lstm(nn.Module):
    """A word's input is the sum of its features' embeddings, and a projection of its pretrained vector."""

    def __init__(self, heads: Sequence[int], keys: Array, vectors: Array) -> None:
        super().__init__()
        self.heads, self.keys = list(heads), keys
        self.vectors, self.embeddings = torch.zeros(ROWS, vectors.shape[1]), torch.zeros(ROWS, WIDTH)
        self.vectors[1 : len(keys) + 1] = torch.from_numpy(vectors)
        self.projection = nn.Parameter(0.01 * torch.randn(vectors.shape[1], WIDTH))
        sizes = [WIDTH] + [2 * WIDTH] * (LAYERS - 1)
        self.layers = nn.ModuleList(nn.LSTM(size, WIDTH, bidirectional=True, batch_first=True) for size in sizes)
        self.output = nn.Linear(2 * WIDTH, sum(heads))
        self.by_kind = nn.Parameter(torch.zeros(heads[0] - FIRST_KIND, heads[1] + heads[2]))

    def admit(self, keys: Array, least: int) -> None:
        """Give an embedding to each of these keys that comes so often, the commonest first, while there is room."""
        counts = np.bincount(keys.ravel(), minlength=KEYS)
        counts[self.keys] = 0
        new = np.flatnonzero(counts >= least)
        self.keys = np.concatenate([self.keys, new[np.argsort(-counts[new], kind="stable")]])[: ROWS - 1]

    def embedded(self, rows: Tensor) -> Tensor:
        return nn.functional.embedding_bag(rows.flatten(0, 1), self.embeddings, mode="sum").view(*rows.shape[:2], -1)

    def kind_offsets(self) -> Tensor:
        """What each kind of record adds to the scores of values and paths, since reading decides the kind first."""
        return KIND_GAIN * (self.by_kind - self.by_kind.mean(0))

    def forward(self, rows: Tensor, embedded: Tensor, dropout: float = 0, targets: Tensor | None = None) -> Tensor:
        """The log probabilities of all heads, side by side. The kinds are those of the targets, or else its guess."""

        def dropped(states: Tensor) -> Tensor:
            kept = torch.rand(len(states), 1, states.shape[2]) >= dropout
            return states * (kept / (1 - dropout)).to(states.dtype) if dropout else states

        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            states = dropped(embedded + self.vectors[rows[..., 0]] @ self.projection)
            for layer in self.layers:
                states = dropped(layer(states)[0])
            scores = self.output(states).float()
        kinds = (self.normalised(scores).exp() if targets is None else targets)[..., -len(self.by_kind) :]
        return self.normalised(scores + nn.functional.pad(kinds @ self.kind_offsets(), (self.heads[0], self.heads[3])))

    def normalised(self, scores: Tensor) -> Tensor:
        return torch.cat([head.log_softmax(-1) for head in scores.split(self.heads, -1)], -1)

    def predicted(self, pages: Sequence[Array]) -> Tensor:
        """The log probabilities at each word of these tables of keys, end to end."""
        table = rows_of(self.keys)
        batches = (torch.from_numpy(table[keys].astype(np.int64))[None] for keys in pages)
        with torch.no_grad():
            return torch.cat([self(rows, self.embedded(rows))[0] for rows in batches])

    def exported(self, weight: float = 1) -> Network:
        """With its scores multiplied by a weight."""
        arrays = {"embeddings": (self.embeddings + self.vectors @ self.projection)[: len(self.keys) + 1]}
        halved = torch.tensor([0.5, 0.5, 1, 0.5]).repeat_interleave(WIDTH)
        for number, layer in enumerate(self.layers):
            for backwards, (entering, recurrent, *biases) in enumerate(layer.all_weights):
                arrays[f"input{number}{backwards}"] = entering.T * halved
                arrays[f"recurrent{number}{backwards}"] = recurrent.T * halved
                arrays[f"bias{number}{backwards}"] = sum(biases) * halved
        outputs, offsets = self.output.weight.split(self.heads), self.output.bias.split(self.heads)
        for head in range(3):
            arrays |= {f"output{head}": weight * outputs[head].T, f"bias{head}": weight * offsets[head]}
        arrays["kinds1"], arrays["kinds2"] = (weight * self.kind_offsets()).split(self.heads[1:3], 1)
        halves = {name: array.detach().half().contiguous().numpy() for name, array in arrays.items()}
        return Network({"keys": self.keys.astype(np.int32), **halves})


@kernel
def _step_embeddings(rows: Array, gradients: Array, embeddings: Array, accumulators: Array, rate: float) -> None:
    """AdaGrad, with one accumulator for each row. It touches only the rows in the batch, and never row 0."""
    for at in range(len(rows)):
        gradient, square = gradients[at], 0.0
        for column in range(WIDTH):
            square += gradient[column] ** 2 / WIDTH
        for feature in range(INPUTS):
            row = rows[at, feature]
            accumulators[row] += square
            size = np.float32(rate / np.sqrt(accumulators[row]) if row else 0)
            for column in range(WIDTH):
                embeddings[row, column] -= size * gradient[column]


def _probabilities(targets: Array, heads: Sequence[int]) -> Array:
    if targets.dtype.kind == "f":
        return targets.astype(np.float32)
    return np.concatenate([np.eye(size + 1, size, dtype="f")[targets[..., at]] for at, size in enumerate(heads)], -1)


def _batch(
    sources: Sequence[Source], table: Array, heads: Sequence[int], hidden_words: float, random: np.random.Generator
) -> tuple[Tensor, Tensor]:
    keys, targets = [], []
    for source in sources:
        anywhere = random.integers(len(source.keys), size=source.windows)
        opening = random.choice(source.starts, source.windows)
        firsts = np.where(random.random(source.windows) < FROM_THE_TOP, opening, anywhere)
        places = (firsts[:, None] + np.arange(LENGTH)) % len(source.keys)
        keys.append(source.keys[places])
        targets.append(_probabilities(source.targets[places], heads))
    rows = table[np.concatenate(keys)].astype(np.int64)
    chance = random.random(rows.shape[:2])
    rows[chance < hidden_words, 0] = 0
    rows[chance < hidden_words / 2, :SPELLED] = 0
    rows[..., SPELLED:] *= random.random((len(rows), 1, INPUTS - SPELLED)) >= HIDDEN_FEATURES
    return torch.from_numpy(rows), torch.from_numpy(np.concatenate(targets))


def train(model: Lstm, sources: Sequence[Source], schedule: Schedule, title: str, seed: int = 0) -> None:
    torch.manual_seed(seed)
    random, table, accumulators = np.random.default_rng(seed), rows_of(model.keys), np.full(ROWS, 0.02)
    optimiser = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True)
    weights = torch.tensor(HEAD_WEIGHTS).repeat_interleave(torch.tensor(model.heads))
    for step in trange(schedule.steps, desc=title, disable=None, leave=False):
        share = min((step + 1) / WARM_UP, 1 - step / schedule.steps)
        rows, targets = _batch(sources, table, model.heads, schedule.hidden_words, random)
        embedded, count = model.embedded(rows).requires_grad_(), rows[..., 0].numel()
        optimiser.zero_grad()
        (-(model(rows, embedded, schedule.dropout, targets) * targets * weights).sum() / count).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.param_groups[0]["lr"] = schedule.rate * share
        optimiser.step()
        flat = rows.flatten(0, 1).numpy(), count * embedded.grad.flatten(0, 1).numpy()
        _step_embeddings(*flat, model.embeddings.numpy(), accumulators, schedule.embedding_rate * share)
