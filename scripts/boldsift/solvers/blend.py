"""Kernel ridges whose held-out scores follow from one inverse, and their blend.

The inverse sees no label, so many labellings of the same people are solved at once. Scores are
(labellings, voters, people), with a voter for each of several groups and else just one.
"""

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.labels import is_number, is_several, response

INTERCEPT = 10  # a constant in the kernel, which leaves the bias all but unpenalised


def _mean_of(values: Array, chosen: Array) -> Array:
    return (values * chosen).sum(-1, keepdims=True) / chosen.sum(-1, keepdims=True)


def _times(scores: Array, matrix: Array) -> Array:
    """One product, where NumPy would make one for each labelling."""
    return (scores.reshape(-1, len(matrix)) @ matrix).reshape(*scores.shape[:-1], matrix.shape[1])


class Ridge:
    """One view's model. A number is predicted in its units, less its mean.

    Scores for groups are scaled by their leave-one-out values, so that views can be blended: those
    have a spread of 1, with 0 halfway between a group and the others.
    """

    def __init__(self, kernel: Array, labellings: Array, ridge: float) -> None:
        """The kernel's columns are the training people. Its rows are those, then any others."""
        people = kernel.shape[1]
        known = kernel[:people]
        self._others = kernel[people:] - known.mean(0)
        centred = known - known.mean(0) - known.mean(1)[:, None] + known.mean()
        self.size = centred.trace() / people or 1.0
        self.inverse = np.linalg.inv(centred / self.size + INTERCEPT + ridge * np.eye(people))
        self.is_number = is_number(labellings)
        y = response(labellings) if is_several(labellings) else response(labellings)[:, None]
        self.offset = y.mean(-1, keepdims=True) if self.is_number else np.zeros((len(y), 1, 1))
        self.y = y - self.offset
        self.dual = _times(self.y, self.inverse)
        self.left_out = self.y - self.dual / np.diag(self.inverse)
        if self.is_number:
            self.middle, self.spread = np.zeros_like(self.offset), np.ones_like(self.offset)
        else:
            self.middle = (_mean_of(self.left_out, y > 0) + _mean_of(self.left_out, y < 0)) / 2
            self.spread = self.left_out.std(-1, keepdims=True)
        if is_several(labellings):  # its own spread would amplify a group that is all noise
            of_labels = y.std(-1, keepdims=True)
            self.spread = of_labels * (self.spread / of_labels).mean(1, keepdims=True)

    @property
    def coefficients(self) -> Array:
        """On the centred people."""
        return (self.dual - self.dual.mean(-1, keepdims=True)) / self.size / self.spread

    @property
    def bias(self) -> Array:
        """(labellings, voters)."""
        return ((INTERCEPT * self.dual.sum(-1, keepdims=True) - self.middle) / self.spread)[..., 0]

    def of_others(self) -> Array:
        """The scores of the people in the kernel's further rows."""
        return _times(self.coefficients, self._others.T) + self.bias[..., None]

    def without_folds(self, folds: Array) -> Array:
        """Each training person's score from a fit without their fold.

        The folds are (labellings, people), and have the same sizes in every labelling.
        """
        values, labelling = self.y.copy(), np.arange(len(folds))[:, None]
        for number in np.unique(folds[0]):
            people = np.nonzero(folds == number)[1].reshape(len(folds), -1)
            blocks = self.inverse[people[:, :, None], people[:, None, :]]
            values[labelling, :, people] -= np.linalg.solve(blocks, self.dual[labelling, :, people])
        return (values - self.middle) / self.spread

    def skill(self) -> tuple[Array, Array]:
        """Per labelling: how far it lies above chance, and the variance that chance gives that.

        It is the leave-one-out correlation with a number, or the AUC of a group against the rest.
        """
        people = self.y.shape[-1]
        if self.is_number:
            scores = self.left_out - self.left_out.mean(-1, keepdims=True)
            lengths = np.linalg.norm(scores, axis=-1) * np.linalg.norm(self.y, axis=-1)
            r = (scores * self.y).sum(-1) / lengths.clip(1e-300)
            return r.mean(-1), np.full(len(r), 1 / people)
        in_order = np.take_along_axis(self.y > 0, self.left_out.argsort(-1), -1)
        inside = in_order.sum(-1)
        outside = people - inside
        areas = (in_order @ np.arange(people) - inside * (inside - 1) / 2) / (inside * outside)
        return areas.mean(-1) - 0.5, (1 / inside + 1 / outside).mean(-1) / 12


def _shares(ridges: list[Ridge]) -> Array:
    """(labellings, views): equal weights, but for as far as the views' skills truly differ.

    That is the share of the skills' variance that exceeds what chance gives a cohort of this size.
    """
    skills, variances = np.transpose([ridge.skill() for ridge in ridges], (1, 2, 0))
    merits, by_chance = np.maximum(skills, 1e-3) ** 2, variances[:, :1]
    observed = skills.var(-1, ddof=1, keepdims=True) if len(ridges) > 1 else 0
    trust = 1 - by_chance / np.maximum(observed, by_chance)
    return trust * merits / merits.sum(-1, keepdims=True) + (1 - trust) / len(ridges)


def _stretch(left_out: Array, y: Array) -> Array:
    """Ridges shrink a number towards its mean. This undoes that, as far as the evidence goes.

    It is the slope of the number on its leave-one-out predictions, less one standard error.
    """
    centred = left_out - left_out.mean(-1, keepdims=True)
    squares = (centred**2).sum(-1).clip(1e-300)
    slope = (centred * y).sum(-1) / squares
    unexplained = ((y - slope[..., None] * centred) ** 2).mean(-1)
    return np.maximum(slope - np.sqrt(unexplained / squares), 1)


class Blend:
    """A score is the `offset`, and each view's score times its weight."""

    def __init__(self, ridges: list[Ridge]) -> None:
        self.shares = self.weights = _shares(ridges)
        first = ridges[0]
        self.offset = first.offset
        if first.is_number:
            left_out = self.of([ridge.left_out for ridge in ridges]) - self.offset
            self.weights = self.shares * _stretch(left_out, first.y)

    def of(self, scores: list[Array]) -> Array:
        return np.einsum("lr,rlvp->lvp", self.weights, np.array(scores)) + self.offset
