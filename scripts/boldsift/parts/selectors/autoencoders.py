"""SAE and SSAE: one or two sparse autoencoders, trained a layer at a time."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.base import PENALTY, POSITIVE, SIZE, tuned
from boldsift.parts.selector import Selection, Selector
from boldsift.parts.table import Table, Training

Layer = tuple[Array, float, int]  # its encoder, loss and steps

# Weight decay can beat reconstruction. What then varies is only a remainder of the optimiser.
COLLAPSED_BELOW = 0.005
MOST_KEPT_BYTES = 200 << 20
# SAE is the first layer of SSAE. The two are tuned in one job, so each layer is trained once.
_trained: dict[tuple[object, ...], Layer] = {}


def _layer(X: Array, *settings: float) -> Layer:
    from boldsift.solvers import autoencoder

    X = np.ascontiguousarray(X, float)
    key = hashlib.sha256(X.tobytes()).digest(), X.shape, *settings
    if key not in _trained:
        layer = autoencoder.fit(X, *settings)  # type: ignore[arg-type]
        if len(_trained) * layer[0].nbytes > MOST_KEPT_BYTES:
            _trained.clear()
        _trained[key] = layer
    return _trained[key]


def encode_stack(X: Array, encoders: Sequence[Array]) -> Array:
    from boldsift.solvers import autoencoder

    for encoder in encoders:
        X = autoencoder.encode(X, encoder)
    return X


def live_layers(X: Array, encoders: Sequence[Array]) -> int:
    """How many layers come before the first whose units are the same for everyone."""
    for depth, encoder in enumerate(encoders):
        X = encode_stack(X, [encoder])
        if X.std(0).max() < COLLAPSED_BELOW:
            return depth
    return len(encoders)


@dataclass(frozen=True)
class SparseAutoencoder(Selector):
    """A collapsed layer has learnt nothing, so the fold falls back to that layer's inputs."""

    name = "sae"
    words = "encoded by a sparse autoencoder"
    meaning = (
        "A small neural network learns, without labels, to rebuild the features from a few units. "
        "Those units are the new features."
    )
    transforms = True
    several_groups = regresses = True
    seconds = 0.04

    hidden: int = tuned(
        [64], SIZE, False, words="hidden units", meaning="How many new features the layer makes."
    )
    decay: float = tuned(
        [0.001],
        PENALTY,
        words="weight decay",
        meaning="A penalty on large weights. Too much of it leaves units that are the same for "
        "everyone.",
    )
    sparsity: float = tuned(
        [0.3],
        POSITIVE | {"exclusiveMaximum": 1},
        False,
        words="target activation",
        meaning="How active a unit should be on average, from 0 to 1.",
    )
    sparsity_weight: float = tuned(
        [1],
        PENALTY,
        words="sparsity penalty",
        meaning="How firmly units are held to that activation.",
    )
    iterations: int = tuned(
        [100],
        SIZE | {"maximum": 100_000},
        False,
        words="training steps",
        meaning="More steps rebuild the training people more closely, and take longer.",
    )

    @property
    def shapes(self) -> list[tuple[int, float]]:
        """Each layer's size and weight decay."""
        return [(self.hidden, self.decay)]

    def train_stack(
        self, X: Array, shapes: Sequence[tuple[int, float]], seed: int = 0
    ) -> list[Layer]:
        layers = []
        for size, decay in shapes:
            shared = self.sparsity, self.sparsity_weight, self.iterations, seed
            layers.append(_layer(X, size, decay, *shared))
            X = encode_stack(X, [layers[-1][0]])
        return layers

    def select(self, data: Training) -> Selection:
        encoders = [layer[0] for layer in self.train_stack(data.values, self.shapes)]
        depth = live_layers(data.values, encoders)
        layers = {f"layer{at}": encoder for at, encoder in enumerate(encoders[:depth])}
        return Selection(learnt=layers, fallback=depth < len(encoders))

    def transform(self, table: Table, rows: Array, learnt: Arrays) -> Array:
        return encode_stack(table.values[rows], [learnt[name] for name in sorted(learnt)])


@dataclass(frozen=True)
class StackedAutoencoders(SparseAutoencoder):
    name = "ssae"
    words = "encoded by two stacked sparse autoencoders"
    meaning = "As `sae`, with a second autoencoder that compresses the first one's units."

    hidden2: int = tuned(
        [32],
        SIZE,
        False,
        words="second layer's hidden units",
        meaning="How many features reach the model.",
    )
    decay2: float = tuned(
        [0.0001],
        PENALTY,
        words="second layer's weight decay",
        meaning="As `decay`, for the second layer.",
    )

    @property
    def shapes(self) -> list[tuple[int, float]]:
        return [(self.hidden, self.decay), (self.hidden2, self.decay2)]
