"""What the two-class estimators share."""

from typing import Any

import numpy as np
from sklearn.utils.multiclass import check_classification_targets

from boldsift.arrays import Array


def two_classes(y: Any) -> tuple[Array, Array]:
    """The sorted classes, and who is in the second: scikit-learn's positive class."""
    check_classification_targets(y)
    classes = np.unique(y)
    if len(classes) != 2:
        raise ValueError(
            f"Only binary classification is supported; y has {len(classes)} class(es)."
        )
    return classes, np.asarray(y) == classes[1]
