"""The kinds of files that hold a cohort's features, and which sources give each."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class FeatureFile:
    builders: dict[str, str]  # module:function in `signals`, by what the source provides
    of_series: bool = True  # of scans or region series, so it may lie on another atlas
    band_passed: bool = True
    in_tasks: bool = False  # it holds bands or views, and so has the cohort's spectrum


def _timed(builder: str) -> dict[str, str]:
    return {"voxels": builder, "series": builder}


FILES = {
    "correlations": FeatureFile(
        _timed("connectivity:correlations") | {"matrices": "matrix_features:correlations"}
    ),
    "covariances": FeatureFile(
        _timed("connectivity:covariances") | {"matrices": "matrix_features:covariances"}
    ),
    "series": FeatureFile(_timed("joined:series")),
    "falff": FeatureFile(
        {"voxels": "band_features:patch_falff", "series": "band_features:region_falff"},
        band_passed=False,
        in_tasks=True,
    ),
    "maps": FeatureFile(
        {"maps": "band_features:patch_maps"}, of_series=False, band_passed=False, in_tasks=True
    ),
    "tables": FeatureFile(
        {"tables": "band_features:views"}, of_series=False, band_passed=False, in_tasks=True
    ),
    "views": FeatureFile(
        dict.fromkeys(["voxels", "series", "maps", "tables"], "auto_views:auto_views")
        | {"matrices": "matrix_features:auto_views"},
        in_tasks=True,
    ),
    "covariates": FeatureFile(
        dict.fromkeys(["voxels", "series", "matrices", "maps", "tables"], "covariates:covariates"),
        of_series=False,
        band_passed=False,
    ),
}


def provider(kind: str, provided: Iterable[str]) -> str:
    """The first of what a cohort's sources provide that gives these features; or nothing."""
    return next((provides for provides in provided if provides in FILES[kind].builders), "")


def builder(kind: str, provides: str) -> str | None:
    """module:function, or None where the source cannot give these features."""
    found = FILES[kind].builders.get(provides)
    return found and f"boldsift.signals.{found}"
