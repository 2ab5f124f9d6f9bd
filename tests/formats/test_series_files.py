import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from boldsift.errors import StudyError
from boldsift.formats.cifti import cifti_tr
from boldsift.formats.series import read_series_file
from boldsift.signals.columns import arrange
from builders import region_series
from formats.layouts import AAL, SERIES, conn, named

VALUES = region_series(0, length=130, regions=116).round(5)


def read(path, atlas=None, regions=(), orientation=None):
    found = read_series_file(str(path), orientation, atlas.region_counts if atlas else ())
    arranged = arrange(str(path), found, atlas, regions)
    values = np.full((len(found.values), len(arranged.regions)), np.nan)
    values[:, arranged.places] = found.values[:, arranged.columns]
    return values, arranged.regions


@pytest.mark.parametrize("name", SERIES)
def test_every_layout_gives_back_the_array(tmp_path, name):
    SERIES[name](tmp_path / name, VALUES)
    values, regions = read(tmp_path / name, AAL)
    assert regions == AAL.names
    np.testing.assert_allclose(values, VALUES)


@pytest.mark.parametrize(
    "name",
    ["afni.netts", "labelled.netts", "dparsf.mat", "a.ptseries.nii", "named_rows.csv", "cpac.1D"]
    + [name for name in SERIES if name.startswith(("sub-", "dr_", "roistats.", "roistats_1d"))],
)
def test_a_tool_that_fixes_the_orientation_is_not_asked_about(tmp_path, name):
    square = region_series(1, length=116, regions=116).round(5)
    SERIES[name](tmp_path / name, square)
    np.testing.assert_allclose(np.sort(read(tmp_path / name)[0]), np.sort(square))


@pytest.mark.parametrize("cropped", [False, True])
def test_conns_sessions_stay_apart_and_their_volumes_in_place(tmp_path, cropped):
    """Older versions leave out the volumes of other conditions."""
    numbers = np.r_[1:51, np.zeros(20), 1:21, np.zeros(10), 31:61]
    saved = numbers > 0 if cropped else slice(None)
    conn(tmp_path / "a.mat", VALUES[saved], numbers[saved])
    sessions = read_series_file(str(tmp_path / "a.mat")).sessions
    assert sessions.tolist() == [1] * 50 + [2] * 60
    expected = np.where(numbers[:, None] > 0, VALUES, np.nan)[np.r_[:50, 70:130]]
    np.testing.assert_array_equal(read(tmp_path / "a.mat", AAL)[0], expected)


def test_an_ambiguous_orientation_is_asked_for(tmp_path):
    np.savetxt(tmp_path / "a.txt", region_series(0, length=180, regions=200))
    with pytest.raises(StudyError, match="Set 'orientation'"):
        read(tmp_path / "a.txt")
    assert read(tmp_path / "a.txt", orientation="regions-by-time")[0].shape == (200, 180)


@pytest.mark.parametrize("names", [AAL.names, [f"Mean_{n}" for n in range(1, 117)], range(1, 117)])
def test_a_missing_column_shifts_no_other(tmp_path, names):
    named(VALUES, names).drop(columns=names[3]).to_csv(tmp_path / "a.csv", index=False)
    values, _ = read(tmp_path / "a.csv", AAL)
    assert np.isnan(values[:, 3]).all()
    np.testing.assert_allclose(values[:, 4:], VALUES[:, 4:])


@pytest.mark.parametrize(
    ("header", "separator", "message"),
    [
        ([f"Area{n}x" for n in range(116)], ",", "regions that the atlas lacks: Area0x"),
        (AAL.names[:-2], ",", "114 names over 116 columns"),
        (AAL.names[:-1], ",", "115 names over 116 columns"),
        ([name.replace("_", " ") for name in AAL.names], " ", "names over 116 columns"),
        ([*AAL.names[:-1], AAL.names[0]], ",", "names Precentral_L twice"),
        (["", *AAL.names[1:]], ",", "no name for column 1"),
    ],
)
def test_a_header_is_understood_or_refused(tmp_path, header, separator, message):
    np.savetxt(tmp_path / "a.txt", VALUES, "%f", separator, "\n", separator.join(header), "", "")
    with pytest.raises(StudyError, match=message):
        read(tmp_path / "a.txt", AAL)


def test_atlases_side_by_side_are_a_choice(tmp_path):
    values = region_series(0, length=40, regions=2287)
    savemat(path := tmp_path / "ROISignals_a.mat", {"ROISignals": values})
    with pytest.raises(StudyError, match=r"aal \(116\), harvard-oxford-cortical \(96\)"):
        read(path)
    np.testing.assert_array_equal(read(path, regions=["dosenbach"])[0], values[:, 1408:1568])
    np.testing.assert_array_equal(read(path, regions=["harvard-*"])[0], values[:, 116:228])
    np.testing.assert_array_equal(read(path, AAL, ["1-90"])[0][:, :90], values[:, :90])
    with pytest.raises(StudyError, match="'regions' names 1-9999"):
        read(path, regions=["1-9999"])


def test_faults_name_their_line_and_a_pickle_is_never_loaded(tmp_path):
    for row in (0, 20, 40):
        lines = ["1.5 2.5 0.5"] * 41
        lines[row] = "1.5 oops 0.5"
        (tmp_path / "a.txt").write_text("\n".join(lines))
        with pytest.raises(StudyError, match=f"line {row + 1}: 'oops'"):
            read(tmp_path / "a.txt")
    for first in ("#DIV/0!", "1.5 mm"):
        (tmp_path / "a.csv").write_text("a,b,c\n" + f"{first},2.5,0.5\n" + "1.5 mm,0.5,1\n" * 40)
        with pytest.raises(StudyError, match=f"line 2: '{first}'"):
            read(tmp_path / "a.csv")
    np.save(tmp_path / "a.npy", np.array([[{}, {}]]), allow_pickle=True)
    with pytest.raises(StudyError, match="cannot read"):
        read(tmp_path / "a.npy")


def test_a_matrix_is_not_taken_for_series(tmp_path):
    pd.DataFrame(VALUES).corr().to_csv(tmp_path / "a.csv")
    with pytest.raises(StudyError, match="under 'matrices'"):
        read(tmp_path / "a.csv", orientation="time-by-regions")


def test_cifti_gives_its_tr(tmp_path):
    SERIES["a.ptseries.nii"](tmp_path / "a.ptseries.nii", VALUES)
    assert cifti_tr(str(tmp_path / "a.ptseries.nii")) == 0.8


def test_a_file_that_datalad_has_not_fetched_is_named_so(tmp_path):
    (tmp_path / "a.txt").symlink_to("../.git/annex/objects/ab/cd/MD5E-s1--0.txt")
    (tmp_path / "b.mat").write_text("/annex/objects/MD5E-s1--0.mat\n")
    for name in ("a.txt", "b.mat"):
        with pytest.raises(StudyError, match="datalad get"):
            read(tmp_path / name)
