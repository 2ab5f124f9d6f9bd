import shutil

import numpy as np
import pandas as pd
import pytest
from nilearn.interfaces.fmriprep import load_confounds_strategy

from boldsift.errors import StudyError
from boldsift.signals.confounds import Confounds
from boldsift.signals.strategies import regressors_of
from builders import DATA, needs_data


@needs_data
@pytest.mark.parametrize(
    "pattern", ["cnp_confounds/*/func/*.tsv", "motion/sub-*_desc-confounds_regressors.tsv"]
)
def test_displacement_equals_fmripreps(pattern):
    paths = sorted(DATA.glob(pattern))
    assert paths
    for path in paths:
        table = pd.read_csv(path, sep="\t")
        confounds = Confounds.read(str(path), len(table))
        theirs = table.filter(regex="(?i)^framewise_?displacement$").iloc[:, 0]
        assert confounds.motion(0)["mean_fd"] == pytest.approx(theirs.mean(), rel=1e-3)
        assert confounds.columns(["motion", "white_matter", "csf"]).shape == (len(table), 8)
        assert confounds.unsteady_volumes() == table.filter(like="non_steady").shape[1]


def test_spm_and_fsl_files_give_the_same_motion(tmp_path):
    motion = np.random.default_rng(0).normal(0, [1, 1, 1, 0.01, 0.01, 0.01], (40, 6))
    np.savetxt(tmp_path / "rp_a.txt", motion)
    for name in ("a.par", "unknown.txt"):
        np.savetxt(tmp_path / name, np.roll(motion, 3, axis=1))
    spm, fsl = (Confounds.read(str(tmp_path / name), 40) for name in ("rp_a.txt", "a.par"))
    assert spm.motion(5) == fsl.motion(5)
    assert spm.motion(5)["max_translation"] == np.abs(motion[5:, :3] - motion[5, :3]).max()
    with pytest.raises(StudyError, match="column order"):
        Confounds.read(str(tmp_path / "unknown.txt"), 40)
    with pytest.raises(StudyError, match="40 rows for a scan of 41"):
        Confounds.read(str(tmp_path / "a.par"), 41)
    with pytest.raises(StudyError, match="no confound 'csf'"):
        spm.columns(["csf"])


@needs_data
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("strategy", ["simple", "scrubbing", "compcor"])
def test_strategies_choose_nilearns_regressors_and_volumes(tmp_path, strategy):
    shutil.copytree(DATA / "cnp_confounds", tmp_path, dirs_exist_ok=True)
    cut = 0
    for sidecar in tmp_path.glob("*/func/*_bold.json"):
        (scan := sidecar.with_suffix(".nii.gz")).touch()
        theirs, kept = load_confounds_strategy(str(scan), strategy)
        confounds = Confounds.read(str(next(scan.parent.glob("*.tsv"))), len(theirs))
        ours, scrubbed = regressors_of(confounds, [strategy])
        steady = np.arange(len(theirs)) >= confounds.unsteady_volumes()
        used = np.flatnonzero(steady & ~scrubbed)
        assert used.tolist() == list(range(len(theirs)) if kept is None else kept)
        assert ours.shape[1] - scrubbed.sum() == theirs.shape[1]
        ours, theirs = ours[used, : theirs.shape[1]], theirs.to_numpy()[used]
        if len(used) > 3:
            varying = theirs.std(0) > 0
            alike = np.corrcoef(theirs[:, varying].T, ours[:, ours.std(0) > 0].T)
            assert alike[: varying.sum(), varying.sum() :].max(1).min() > 0.9999
        cut += scrubbed.sum()
    assert bool(cut) == (strategy == "scrubbing")
