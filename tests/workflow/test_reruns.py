"""What each kind of change reruns."""

import copy
import os
import shutil

import pytest

from builders import ROOT, jobs, snakemake

METHODS = ["edges-n2en", "edges-svm"]
SUMMARIES = {"metrics", "draw_figures", "draw_tables", "page"}
OF_THE_FIRST = {"audit", "learning_curve"}


def fitting(*methods):
    return {
        f"{rule} {m}" for m in methods for rule in ("tune", "select_features", "train", "gather")
    }


FROM_FEATURES = {"build_features"} | fitting(*METHODS) | OF_THE_FIRST | SUMMARIES
BELOW_EXTRACTION = {"cohort", "subjects", "quality", "folds"} | FROM_FEATURES
CONFIG = {
    "output": "out",
    "cohorts": {"c": {"participants": "people.tsv", "fmriprep": "scans"}},
    "analyses": {
        "a": {
            "cohort": "c",
            "contrasts": [["patient", "control"]],
            "methods": METHODS,
            "cv": {"outer": 2, "inner": 2},
            "settings": {"edges-n2en": {"direction": "both"}},
        }
    },
    "figures": {"formats": ["png"], "dpi": 60},
}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A finished study of fMRIPrep scans, beside its own copy of the workflow."""
    from boldsift.settings.simulation import SimulatedSubject
    from boldsift.signals.simulate import simulate_subject
    from boldsift.sources.simulated import run_files

    folder = tmp_path_factory.mktemp("finished")
    for name in ("rules", "scripts", "profiles", "envs"):
        shutil.copytree(ROOT / name, folder / "workflow" / name)
    shutil.copy(ROOT / "Snakefile", folder / "workflow")
    ids = [f"sub-{number:02d}" for number in range(11)]
    for id_ in ids:
        settings = {"seed": 1, "strength": 0, "tr": 2, "voxel_size": 12, "volumes": 60}
        simulate_subject(SimulatedSubject(id_, files=run_files(id_), **settings), folder / "scans")
    (folder / "scans/sub-10").rename(folder / "sub-10")
    rows = [f"{id_}\t{'patient' if at % 2 else 'control'}\n" for at, id_ in enumerate(ids[:10])]
    (folder / "people.tsv").write_text("participant_id\tgroup\n" + "".join(rows))
    snakemake(folder, CONFIG, root=folder / "workflow")
    return folder


class Study:
    def __init__(self, folder):
        self.folder, self.config = folder, copy.deepcopy(CONFIG)

    def run(self, *arguments, **options):
        return snakemake(
            self.folder, self.config, *arguments, root=self.folder / "workflow", **options
        )

    def pending(self):
        return set(jobs(self.run("--dry-run")))

    def append(self, name, text):
        with (self.folder / name).open("a") as file:
            file.write(text)


@pytest.fixture
def study(finished, tmp_path):
    """A copy, so every file has a new inode, and without Snakemake's own records."""
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    shutil.rmtree(tmp_path / ".snakemake")
    return Study(tmp_path)


def test_nothing_reruns_for_new_file_times_comments_or_row_order(study):
    for path in (study.folder / "workflow").rglob("*.py"):
        os.utime(path)
    study.append("workflow/scripts/boldsift/solvers/svm.py", "# a comment\n")
    assert study.pending() == set()
    header, *rows = (study.folder / "people.tsv").read_text().splitlines(keepends=True)
    (study.folder / "people.tsv").write_text("".join([header, *reversed(rows)]))
    assert study.pending() == {"page"}  # for the table's checksum


def test_a_figure_setting_only_redraws(study):
    study.config["figures"]["dpi"] = 70
    assert study.pending() == {"draw_figures", "quality", "page"}
    study.config["figures"]["dpi"] = 60
    assert study.pending() == set()


def test_a_grid_reruns_its_method_and_leaves_nothing_stale(study):
    for threshold in (0.3, 0.1):
        study.config["analyses"]["a"]["settings"]["edges-svm"] = {"threshold": [threshold, 0.9]}
        assert set(jobs(study.run())) == fitting("edges-svm") | SUMMARIES
        tuning = study.folder / "out/analyses/a/patient_vs_control/edges-svm/tuning.tsv"
        assert f"\t{threshold}\t" in tuning.read_text()
    assert study.pending() == set()


def test_a_new_subject_is_the_only_one_extracted(study):
    (study.folder / "sub-10").rename(study.folder / "scans/sub-10")
    study.append("people.tsv", "sub-10\tpatient\n")
    assert study.pending() == {"extract sub-10"} | BELOW_EXTRACTION


def test_a_removed_subject_reads_no_scan(study):
    study.config["cohorts"]["c"]["exclude"] = {"ids": ["sub-03"]}
    assert study.pending() == BELOW_EXTRACTION


def test_a_new_filter_reads_no_scan(study):
    study.config["cohorts"]["c"]["denoise"] = {"bandpass": [0.01, 0.1]}
    assert study.pending() == FROM_FEATURES


def test_a_second_analysis_with_its_own_filter_reads_no_scan_and_refits_nothing_else(study):
    study.config["analyses"]["b"] = study.config["analyses"]["a"] | {"bandpass": [0.01, 0.2]}
    planned = jobs(study.run("--dry-run"))
    assert set(planned) == {"folds"} | FROM_FEATURES
    assert set(planned.values()) == {1}


def test_an_edited_solver_reruns_the_methods_that_use_it(study):
    study.append("workflow/scripts/boldsift/solvers/elastic_net.py", "EDITED = True\n")
    assert study.pending() == fitting("edges-n2en") | SUMMARIES | OF_THE_FIRST


def test_a_scan_replaced_by_an_older_file_reruns_from_that_subject(study):
    (scan,) = study.folder.glob("scans/sub-04/func/*_bold.nii.gz")
    shutil.copy(next(study.folder.glob("sub-10/func/*_bold.nii.gz")), scan)
    os.utime(scan, (1e9, 1e9))
    assert study.pending() == {"extract sub-04"} | BELOW_EXTRACTION


def test_moved_results_are_still_valid(study):
    (study.folder / "out").rename(study.folder / "moved")
    study.config["output"] = "moved"
    assert study.pending() == {"page"}  # for the config in provenance.json


def test_a_damaged_scan_is_named_and_stops_the_analysis(study):
    (scan,) = study.folder.glob("scans/sub-04/func/*_bold.nii.gz")
    scan.write_bytes(scan.read_bytes()[:20_000])
    printed = study.run(succeeds=False)
    assert f"subject sub-04: {scan.relative_to(study.folder)} is damaged" in printed
    assert "Traceback" not in printed
    assert set(jobs(printed)) == {"extract sub-04", "cohort"}
