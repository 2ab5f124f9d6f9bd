import nibabel
import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from boldsift.errors import StudyError
from boldsift.formats.matrices import read_matrix_file
from builders import region_series
from formats.layouts import cells, parcels

NAMES = [f"region_{letter}" for letter in "abcdefghijkl"]
R = np.corrcoef(region_series(0, patient=True).T + 2 * np.sin(np.arange(120))).round(4)
EDGES = ~np.eye(12, dtype=bool)
FRAME = pd.DataFrame(R, NAMES, NAMES)


def netcc(path):
    labels = "\t".join(map(str, range(1, 13)))
    top = "# 12  # Number of network ROIs\n# 2  # Number of netcc matrices\n# WITH_ROI_LABELS\n"
    r, z = (pd.DataFrame(x).to_csv(sep="\t", header=False, index=False) for x in (R, 2 * R))
    path.write_text(f"{top}{' '.join(NAMES)}\n{labels}\n# CC\n{r}# FZ\n{z}")


def conn(path, r=R):
    z = np.arctanh(np.where(EDGES, r, np.nan))
    targets = cells([*NAMES, "Grey Matter"])
    savemat(path, {"Z": np.c_[z, np.ones(12)], "names": cells(NAMES), "names2": targets})


def fisher(diagonal):
    return np.where(EDGES, np.arctanh(R * EDGES), diagonal)


WRITERS = {
    "plain.txt": ("r", lambda path: np.savetxt(path, R)),
    "hollow.txt": (None, lambda path: np.savetxt(path, R * EDGES)),
    "upper.csv": ("r", lambda path: np.savetxt(path, np.triu(R), delimiter=",")),
    "lower.csv": ("r", lambda path: FRAME.where(np.tril(R) != 0).to_csv(path)),
    "relmat.tsv": ("r", lambda path: FRAME.to_csv(path, sep="\t", index_label="Node")),
    "rows_sorted.csv": ("r", lambda path: FRAME[::-1].to_csv(path)),
    "pandas.csv": ("r", lambda path: pd.DataFrame(R).to_csv(path)),
    "afni.netcc": ("r", netcc),
    "a.pconn.nii": (
        "r",
        lambda path: nibabel.Cifti2Image(R, [parcels(NAMES)] * 2).to_filename(path),
    ),
    "resultsROI_Subject001_Condition001.mat": ("z", conn),
    "dparsf.mat": ("z", lambda path: savemat(path, {"ROICorrelation_FisherZ": fisher(np.inf)})),
    "infinite.txt": ("z", lambda path: np.savetxt(path, fisher(np.inf))),
    "z.npy": ("z", lambda path: np.save(path, fisher(0))),
    "ones.txt": ("z", lambda path: np.savetxt(path, fisher(1))),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_layout_gives_back_the_correlations(tmp_path, name):
    expected, write = WRITERS[name]
    write(tmp_path / name)
    found, scale = read_matrix_file(str(tmp_path / name))
    assert scale == expected
    values = np.tanh(found.values) if scale == "z" else found.values
    np.testing.assert_allclose(values[EDGES], R[EDGES])


def test_conns_matrix_is_z_however_weak_its_edges(tmp_path):
    conn(tmp_path / "a.mat", R / 2)
    assert read_matrix_file(str(tmp_path / "a.mat"))[1] == "z"


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (np.rint(300 * R**2) + 0.5, "counts of fibres"),
        (np.cov(region_series(0).T), "covariances"),
        (region_series(0), "under 'timeseries'"),
        (region_series(0)[:12], "not symmetric"),
    ],
)
def test_what_is_no_correlation_matrix_is_refused(tmp_path, values, message):
    np.savetxt(tmp_path / "a.txt", values)
    with pytest.raises(StudyError, match=message):
        read_matrix_file(str(tmp_path / "a.txt"))
