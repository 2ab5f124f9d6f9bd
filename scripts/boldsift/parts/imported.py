"""A scikit-learn estimator or transformer that the config names by its import path."""

import importlib
import json
import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.errors import StudyError
from boldsift.parts.base import Parameter, Part
from boldsift.parts.model import Design, Model
from boldsift.parts.selector import Selection, Selector
from boldsift.parts.table import Table, Training
from boldsift.settings.recipes import Value
from boldsift.solvers.labels import is_number, is_several

# What planning tells such a part, beside the user's settings. None can be an argument's name.
PATH, FOLDER, SEED, NESTED = "import path", "import folder", "study seed", "nested settings"
VERSION = "library version"


def _correlate(estimator: Any) -> None:
    """scikit-learn's selectors would take each value of a number for a group of its own."""
    from sklearn.feature_selection import f_classif, f_regression

    tests = [key for key, value in estimator.get_params().items() if value is f_classif]
    estimator.set_params(**dict.fromkeys(tests, f_regression))


@dataclass(frozen=True)
class Imported(Part):
    """Only arrays pass between jobs, so a fit is kept as its data, and is made anew."""

    path: str = ""
    folder: str = ""  # where the user's own module lies
    seed: int = 0
    arguments: str = "{}"  # as JSON

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {}

    @classmethod
    def with_settings(cls, settings: Mapping[str, Value]) -> Self:
        given = dict(settings)
        path, folder, seed, nested = (str(given.pop(key)) for key in (PATH, FOLDER, SEED, NESTED))
        del given[VERSION]  # it only makes an upgrade rerun the jobs
        return cls(path, folder, int(seed), json.dumps(json.loads(nested) | given))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Other people's code may raise anything, and it is the user's to fix."""
        try:
            yield
        except Exception as error:
            reason = " ".join(str(error).split())
            raise StudyError(f"{self.path} failed: {type(error).__name__}: {reason}") from None

    def build(self) -> Any:
        """Every `random_state` that is left open, at any depth, gets the study's seed."""
        if self.folder and (folder := str(Path(self.folder).resolve())) not in sys.path:
            sys.path.insert(0, folder)
        module, _, name = self.path.rpartition(".")
        with self.blamed():
            estimator = getattr(importlib.import_module(module), name)(**json.loads(self.arguments))
            seeds = {
                key: self.seed
                for key, value in estimator.get_params().items()
                if key.rpartition("__")[2] == "random_state" and value is None
            }
            estimator.set_params(**seeds)
        return estimator

    def fitted(self, X: Array, labels: Array) -> Any:
        estimator = self.build()
        if is_number(labels):
            _correlate(estimator)
        # For code that draws from the shared generators.
        random.seed(self.seed)
        np.random.seed(self.seed)  # noqa: NPY002
        with self.blamed():
            estimator.fit(X.copy(), labels.astype(float if is_number(labels) else int))
        return estimator

    def finite(self, answer: Any) -> Array:
        with self.blamed():
            values = np.asarray(answer.toarray() if hasattr(answer, "toarray") else answer, float)
            if not values.size or not np.isfinite(values).all():
                raise ValueError("it gave no values, or some that are not finite.")
        return values


@dataclass(frozen=True)
class ImportedModel(Imported, Model):
    name = "model"
    is_imported = regresses = True
    seconds = 0.3

    def fit(self, design: Design) -> Arrays:
        return {"X": design.split()[0], "labels": design.labels}

    def decide(self, fitted: Arrays, X: Array) -> Array:
        estimator = self.fitted(fitted["X"], fitted["labels"])
        labels = fitted["labels"]
        groups = np.arange(labels.max() + 1) if is_several(labels) else None
        with self.blamed():
            if is_number(labels):
                answer = estimator.predict(X)
            elif hasattr(estimator, "decision_function"):
                answer = estimator.decision_function(X)
            elif hasattr(estimator, "predict_proba"):
                answer = estimator.predict_proba(X)[:, 1 if groups is None else groups]
            else:
                answer = estimator.predict(X)
                answer = answer if groups is None else np.reshape(answer, (-1, 1)) == groups
            answer = np.reshape(answer, len(X) if groups is None else (len(X), len(groups)))
        return self.finite(answer)


@dataclass(frozen=True)
class ImportedClassifier(ImportedModel):
    """One that says that it is a classifier."""

    several_groups = True
    regresses = False


@dataclass(frozen=True)
class ImportedTransformer(Imported, Selector):
    name = "select"
    transforms = several_groups = regresses = True
    seconds = 0.1

    # Each table's last fit, with its rows and labels: a fold asks for it several times.
    _last: dict[int, tuple[Table, bytes, Any]] = field(default_factory=dict, compare=False)

    def select(self, data: Training) -> Selection:
        return Selection(learnt={"rows": data.rows, "labels": data.labels})

    def transform(self, table: Table, rows: Array, learnt: Arrays) -> Array:
        training = learnt["rows"].tobytes() + learnt["labels"].tobytes()
        width = table.values.shape[1]
        last = self._last.get(width)
        if not last or last[0] is not table or last[1] != training:
            estimator = self.fitted(table.values[learnt["rows"]], learnt["labels"])
            last = self._last[width] = table, training, estimator
        # The training people go by themselves, so that nobody else can shape their features.
        known, parts = np.isin(rows, learnt["rows"]), []
        for chosen in (rows[known], rows[~known]):
            if len(chosen):
                with self.blamed():
                    answer = last[2].transform(table.values[chosen])
                parts.append(self.finite(answer))
        return np.vstack(parts)[np.argsort(np.argsort(~known, kind="stable"))]
