import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from boldsift.errors import StudyError
from boldsift.signals.atlas import AAL_CODES, load_atlas
from boldsift.signals.series import read_series
from builders import region_series

AAL = load_atlas("aal116")
VALUES = region_series(0, length=150, regions=116).round(5)
NAMED = pd.DataFrame(VALUES, columns=AAL.names)
SHUFFLED = np.random.default_rng(0).permutation(116)
WRITERS = {
    "plain.txt": lambda path: np.savetxt(path, VALUES),
    "turned.csv": lambda path: np.savetxt(path, VALUES.T, delimiter=", "),
    "codes.1D": lambda path: np.savetxt(
        path, VALUES, delimiter="\t", header="\t".join(f"#{c}" for c in AAL_CODES), comments=""
    ),
    "bare_codes.csv": lambda path: pd.DataFrame(VALUES, columns=AAL_CODES).to_csv(
        path, index=False
    ),
    "pandas.csv": lambda path: pd.DataFrame(VALUES).to_csv(path),
    "pandas_turned.csv": lambda path: pd.DataFrame(VALUES.T).to_csv(path),
    "shuffled.tsv": lambda path: NAMED.iloc[:, SHUFFLED].to_csv(path, sep="\t", index=False),
    "german.csv": lambda path: NAMED.to_csv(path, sep=";", decimal=",", encoding="utf-8-sig"),
    "titled.csv": lambda path: path.write_text("Means\n\n" + NAMED.to_csv(index=False) + ",,\n"),
    "r.txt": lambda path: NAMED.to_csv(path, sep=" ", index_label=False),
    "trailing.txt": lambda path: np.savetxt(path, VALUES, delimiter="\t", newline="\t\r\n"),
    "array.npy": lambda path: np.save(path, VALUES),
    "dparsf.mat": lambda path: savemat(path, {"ROISignals": VALUES, "other": np.eye(3)}),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_way_of_saving_reads_alike(tmp_path, name):
    WRITERS[name](tmp_path / name)
    values, regions = read_series(str(tmp_path / name), AAL, None)
    assert regions == AAL.names
    np.testing.assert_allclose(values, VALUES)


def test_a_missing_column_shifts_no_other(tmp_path):
    NAMED.drop(columns=AAL.names[3]).to_csv(tmp_path / "a.csv", index=False)
    values, _ = read_series(str(tmp_path / "a.csv"), AAL, None)
    assert np.isnan(values[:, 3]).all()
    np.testing.assert_allclose(values[:, 4:], VALUES[:, 4:])


def test_an_ambiguous_orientation_is_asked_for(tmp_path):
    np.savetxt(tmp_path / "a.txt", region_series(0, length=180, regions=200))
    with pytest.raises(StudyError, match="Set 'orientation'"):
        read_series(str(tmp_path / "a.txt"), None, None)
    assert read_series(str(tmp_path / "a.txt"), None, "regions-by-time")[0].shape == (200, 180)


def test_faults_name_their_line_and_a_pickle_is_never_loaded(tmp_path):
    (tmp_path / "a.txt").write_text("1.0 2.0\n" * 40 + "1.0 oops\n")
    with pytest.raises(StudyError, match="line 41: 'oops'"):
        read_series(str(tmp_path / "a.txt"), None, None)
    np.save(tmp_path / "a.npy", np.array([[{}, {}]]), allow_pickle=True)
    with pytest.raises(StudyError, match="cannot read"):
        read_series(str(tmp_path / "a.npy"), None, None)
