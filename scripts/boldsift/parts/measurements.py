"""A cohort's files of features, as methods are given them. They hold no label."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.coding import Covariates
from boldsift.parts.table import Memo, Table, Voxels
from boldsift.storage import within

File = Mapping[str, Array]  # the arrays that a builder in `signals` gives
AUTO_NETWORKS = ("logarithm", "wide", "pearson")


def _series(file: File) -> list[Array]:
    if "volumes" not in file:
        return []
    return [padded[:count] for padded, count in zip(file["series"], file["volumes"])]


def _in_tasks(file: File) -> Table | None:
    if "values" not in file:
        return None
    values = file["values"]
    voxels = Voxels(file["squares"], file["counts"]) if "squares" in file else None
    return Table(values.reshape(len(values), -1), values.shape[1], True, voxels)


def _is_network(name: str) -> bool:
    """Other than auto's, they are named `network/measure`."""
    return name in AUTO_NETWORKS or ("/" in name and not name.startswith(("about/", "covariate/")))


@dataclass(frozen=True, eq=False)
class Measurements:
    """What one file holds of everyone, in the order of `ids`. What it lacks is empty."""

    ids: Array
    regions: Array
    correlations: Array  # (people, regions, regions)
    covariances: Array
    series: Sequence[Array]  # (volumes, regions) each
    networks: Arrays  # by name, those that are measured already: (people, columns)
    in_tasks: Table | None
    in_tasks_name: str  # falff, maps or tables
    columns: Arrays  # what each of the `in_tasks` table's columns is
    covariates: Covariates
    memo: Memo  # of what follows from each person's data alone, and so serves every fold

    @classmethod
    def read(cls, file: File) -> "Measurements":
        nothing = np.empty(0)
        return cls(
            ids=file.get("ids", nothing),
            regions=file.get("regions", nothing),
            correlations=file.get("correlations", nothing),
            covariances=file.get("covariances", nothing),
            series=_series(file),
            networks={name: file[name] for name in file if _is_network(name)},
            in_tasks=_in_tasks(file),
            in_tasks_name=str(file.get("values_are", "values")),
            columns=within(file, "about/"),
            covariates=Covariates.read(file),
            memo=Memo(),
        )


@dataclass(frozen=True)
class CohortFeatures:
    kinds: list[Measurements]  # for each of a method's kinds of features
    confounds: Covariates  # what `adjust` may remove

    @classmethod
    def read(cls, kinds: Iterable[File], confounds: File | None = None) -> "CohortFeatures":
        return cls(list(map(Measurements.read, kinds)), Covariates.read(confounds or {}))


@dataclass(frozen=True)
class FeatureSet:
    """One kind of a fitted method's features, or one of auto's views: adjusted, not selected."""

    name: str  # distinct within a method
    values: Array  # (everyone, columns)
    columns: Arrays  # what each is; empty where that differs between training sets
    share: float | None = None  # its weight in auto's blend
