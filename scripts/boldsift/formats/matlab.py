"""MATLAB files of any version: one matrix, DPARSF's variables, or CONN's cells."""

import math
import warnings
from typing import Any

import numpy as np

from boldsift.errors import StudyError, listing
from boldsift.formats.conn import MATRIX_VARIABLES, SERIES_VARIABLES, conn_matrix, conn_series
from boldsift.formats.labelled import Labelled
from boldsift.formats.text import MAX_FILE_BYTES

NUMERIC_CLASSES = ("double", "single", "int", "uint")
KNOWN_MATRICES = ("ROISignals", "SeedSeries", "ROICorrelation", "ROICorrelation_FisherZ")


def _read(path: str) -> Labelled:
    from pymatreader import read_mat, whosmat

    variables = {name: (shape, kind) for name, shape, kind in whosmat(path)}

    def load(*names: str) -> dict[str, Any]:
        present = [name for name in names if name in variables]
        if 8 * sum(math.prod(variables[name][0]) for name in present) > MAX_FILE_BYTES:
            raise StudyError(f"{path} unpacks to over the limit of {MAX_FILE_BYTES >> 20} MB.")
        return read_mat(path, present)

    if "names" in variables and variables.get("data", ((), ""))[1] == "cell":
        return conn_series(path, load(*SERIES_VARIABLES))
    if variables.keys() >= set(MATRIX_VARIABLES):
        return conn_matrix(load(*MATRIX_VARIABLES))
    matrices = [
        name
        for name, (shape, kind) in variables.items()
        if kind.startswith(NUMERIC_CLASSES) and len(shape) > 1 and min(shape) > 1
    ]
    chosen = [name for name in KNOWN_MATRICES if name in matrices][:1] or matrices
    if len(chosen) != 1:
        raise StudyError(
            f"{path} holds the matrices {listing(matrices) or 'none'}. Save one numeric matrix, "
            "or name it ROISignals."
        )
    values = np.array(load(*chosen)[chosen[0]], float)
    from_dparsf = chosen[0] in KNOWN_MATRICES
    return Labelled(values, time_runs_down=True if from_dparsf else None)


def read_matlab(path: str) -> Labelled:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _read(path)
    except StudyError:
        raise
    except Exception as error:  # SciPy and h5py raise many kinds for a damaged file
        raise StudyError(f"cannot read {path} ({error}). Save it again from MATLAB.") from None
