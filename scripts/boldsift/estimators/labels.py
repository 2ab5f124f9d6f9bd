"""scikit-learn's `y`, as the methods' labels."""

from typing import Any

import numpy as np
from sklearn.utils.multiclass import check_classification_targets

from boldsift.arrays import Array


def groups(y: Any) -> tuple[Array, Array]:
    """The sorted classes, and the labels. Of two classes, scikit-learn's positive is the second."""
    check_classification_targets(y)
    classes, numbers = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError("y has only 1 class.")
    return classes, numbers == 1 if len(classes) == 2 else numbers


def predicted(classes: Array, decisions: Array) -> Array:
    """From what `decision_function` gives."""
    return classes[decisions.argmax(1) if decisions.ndim == 2 else (decisions > 0).astype(int)]
