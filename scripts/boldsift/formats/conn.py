"""The variables that CONN saves for a person: denoised series, and ROI-to-ROI matrices."""

from typing import Any

import numpy as np

from boldsift.arrays import Array
from boldsift.errors import StudyError, listing
from boldsift.formats.labelled import Labelled

SERIES_VARIABLES = ("data", "names", "xyz", "conditionweights", "data_sessions")
MATRIX_VARIABLES = ("Z", "names", "names2")
TISSUES = ("Grey Matter", "White Matter", "CSF")  # confounds, which it stores among the regions
VOLUME_NUMBERS = 3  # the place among a condition's weights of each volume's number in its session


def _atlases(names: list[str]) -> list[str]:
    """A region's name starts with that of its set."""
    return [name.partition(".")[0] if "." in name else "" for name in names]


def _regions(saved: dict[str, Any]) -> list[tuple[str, Array]]:
    """Without the covariates, such as motion, which follow the regions and have no coordinates."""
    named = list(zip(saved["names"], saved["data"], strict=True))
    while "xyz" in saved and named and np.isnan(saved["xyz"][len(named) - 1]).all():
        named.pop()
    return [(str(name).strip(), np.array(x, float)) for name, x in named if name not in TISSUES]


def _condition(path: str, values: Array, weights: Any) -> tuple[Array, Array]:
    """A condition's sessions end to end, with NaN for their other volumes, and each row's session.

    The file does not mark its sessions, but its volumes' numbers start afresh with each.
    """
    if not isinstance(weights, list) or len(weights) <= VOLUME_NUMBERS:
        raise StudyError(f"{path} does not say where its sessions start. Denoise it in CONN again.")
    numbers = np.array(weights[VOLUME_NUMBERS], int)
    rows = np.flatnonzero(numbers)
    if not len(rows):
        raise StudyError(f"{path} has no volume in its condition. Exclude the person.")
    starts = 1 + np.flatnonzero(np.diff(numbers[rows]) < np.diff(rows))
    sessions = []
    for session_rows in np.split(rows, starts):
        session = np.full((numbers[session_rows].max(), values.shape[1]), np.nan)
        session[numbers[session_rows] - 1] = values[session_rows]
        sessions.append(session)
    return np.vstack(sessions), np.repeat(1 + np.arange(len(sessions)), list(map(len, sessions)))


def conn_series(path: str, saved: dict[str, Any]) -> Labelled:
    """ROI_Subject*_Condition*.mat. Condition000 holds every session whole."""
    regions = _regions(saved)
    if several := [name for name, values in regions if values.ndim != 1]:
        raise StudyError(f"{path} has several components for {listing(several, 3)}. Extract one.")
    names, values = [name for name, _ in regions], np.column_stack([x for _, x in regions])
    if "conditionweights" in saved:
        values, sessions = _condition(path, values, saved["conditionweights"])
    else:
        sessions = np.array(saved.get("data_sessions", np.ones(len(values))), int)
    return Labelled(values, names, None, True, _atlases(names), sessions)


def conn_matrix(saved: dict[str, Any]) -> Labelled:
    """resultsROI_Subject*.mat: Fisher's z of sources by targets, among which are the sources."""
    names, targets = ([str(name).strip() for name in saved[key]] for key in ("names", "names2"))
    values = np.array(saved["Z"], float)[:, [targets.index(name) for name in names]]
    np.fill_diagonal(values, np.inf)  # CONN leaves it empty, which would not show the scale
    return Labelled(values, names, names, atlases=_atlases(names))
