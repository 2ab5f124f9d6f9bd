"""Tell patients from controls with resting-state fMRI."""

import importlib
from typing import Any

__version__ = "0.4.0"

# Imported on first use: scikit-learn takes a second to load, which no job should pay.
_ESTIMATORS = {
    "HTSClassifier": "hts",
    "HTSRegressor": "hts",
    "N2ENSelector": "n2en",
    "KernelDiscriminantClassifier": "n2en",
    "SparseNetworks": "ssn",
    "StackedSparseAutoencoder": "ssn",
}
__all__ = [*_ESTIMATORS, "run_study"]


def __getattr__(name: str) -> Any:
    if name == "run_study":
        return importlib.import_module("boldsift.commands.run_study").run_study
    if name not in _ESTIMATORS:
        raise AttributeError(f"module 'boldsift' has no attribute '{name}'")
    return getattr(importlib.import_module(f"boldsift.estimators.{_ESTIMATORS[name]}"), name)
