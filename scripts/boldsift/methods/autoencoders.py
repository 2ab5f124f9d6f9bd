"""SAE and SSAE: one or two sparse autoencoders, trained a layer at a time."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.reducers import Reducer
from boldsift.solvers import autoencoder
from boldsift.storage import Record

# Weight decay can beat reconstruction. What then varies is only a remainder of the optimiser.
COLLAPSED_BELOW = 0.005


# SAE is the first layer of SSAE. The two are tuned in one job, so each layer is trained once.
@lru_cache(maxsize=512)
def _layer(data: bytes, people: int, *settings: float) -> tuple[Array, float, int]:
    return autoencoder.fit(np.frombuffer(data).reshape(people, -1), *settings)  # type: ignore[arg-type]


def train_stack(
    X: Array, sizes: Sequence[int], decays: Sequence[float], setting: Record
) -> list[tuple[Array, float, int]]:
    """Each layer's encoder, loss and steps."""
    shared = [setting[key] for key in ("sparsity", "sparsity_weight", "iterations", "seed")]
    layers = []
    for size, decay in zip(sizes, decays):
        layers.append(_layer(np.asarray(X, float).tobytes(), len(X), size, decay, *shared))
        X = autoencoder.encode(X, layers[-1][0])
    return layers


def encode_stack(X: Array, encoders: Sequence[Array]) -> Array:
    for encoder in encoders:
        X = autoencoder.encode(X, encoder)
    return X


def live_layers(X: Array, encoders: Sequence[Array]) -> int:
    """How many layers come before the first whose units are the same for everyone."""
    for depth, encoder in enumerate(encoders):
        X = autoencoder.encode(X, encoder)
        if X.std(0).max() < COLLAPSED_BELOW:
            return depth
    return len(encoders)


class Autoencoders(Reducer):
    """A collapsed layer has learnt nothing, so the fold falls back to that layer's inputs."""

    def _reduction(self, X: Array, setting: Record) -> Arrays:
        sizes = [setting[key] for key in ("hidden", "hidden2") if key in setting]
        decays = [setting[key] for key in ("decay", "decay2") if key in setting]
        encoders = [layer[0] for layer in train_stack(X, sizes, decays, setting | {"seed": 0})]
        depth = live_layers(X, encoders)
        layers = {f"layer{at}": encoder for at, encoder in enumerate(encoders[:depth])}
        return layers | {"fallback": np.array(depth < len(sizes))}

    def reduce(self, X: Array, positive: Array, settings: list[Record]) -> list[Arrays]:
        return [self._reduction(X, setting) for setting in settings]

    def apply(self, X: Array, reduction: Arrays) -> Array:
        return encode_stack(X, [reduction[key] for key in ("layer0", "layer1") if key in reduction])
