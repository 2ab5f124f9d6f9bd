import pytest

from boldsift.errors import StudyError
from boldsift.study.ids import Ids
from boldsift.study.patterns import find_files
from boldsift.study.sources import find_runs
from boldsift.study.tabular import read_table
from builders import DATA, needs_data, plan_for, series_study


def members(config):
    return [(person.id, person.group.lower()) for person in plan_for(config).cohorts["c"].members]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\t", ","),
        lambda text: "\ufeff" + text.replace("\t", " ; ").replace("\n", "\r\n"),
        lambda text: "Our study\t\n\n" + text.replace("\n", "\n\t\n"),
        lambda text: text.replace("patient", "Patient", 3).replace("group", "GROUP"),
        lambda text: "".join([text.splitlines(True)[0], *text.splitlines(True)[:0:-1]]),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_cohort(here, resave):
    config = series_study(here)
    clean, table = members(config), here / "participants.tsv"
    table.write_text(resave(table.read_text()))
    assert members(config) == clean


def test_everyone_is_accounted_for(here):
    config = series_study(here)
    table = here / "participants.tsv"
    table.write_text(table.read_text().replace("sub-03\tpatient", "sub-99\tpatient"))
    table.write_text(table.read_text().replace("sub-04\tcontrol", "sub-04\tn/a"))
    config["cohorts"]["c"]["exclude"] = {"ids": [5]}
    assert {p.id: p.reason for p in plan_for(config).cohorts["c"].people if p.reason} == {
        "03": "not in the participants table: sub-03.txt",
        "sub-04": "no group",
        "sub-05": "listed in exclude.ids",
        "sub-99": "no file",
    }


def test_two_different_rows_for_one_person_are_refused(here):
    config = series_study(here)
    with (here / "participants.tsv").open("a") as table:
        table.write("sub-00\tpatient\n")
    with pytest.raises(StudyError, match="sub-00 on lines 2 and 18"):
        plan_for(config)


def test_ids_match_loosely_only_where_that_is_safe(here):
    ids = Ids(["50952", "sub-01", "001"])
    assert [ids.match(text) for text in ("sub-0050952", "01", "001", "1")] == [
        "50952", "sub-01", "001", None,
    ]  # fmt: skip
    for name in ("UM_1_s1_run-1.txt", "UM_1_s1_run-2.txt", "UM_2_s12_run-1.txt"):
        (here / name).touch()
    owned, strays = find_files("*_s{id}*.txt", Ids(["1", "2"]))
    assert owned == {"1": ["UM_1_s1_run-1.txt", "UM_1_s1_run-2.txt"]}
    assert list(strays) == ["12"]


def test_fmriprep_files_are_chosen_by_their_entities(here):
    for session in ("1", "2"):
        folder = here / f"sub-01/ses-{session}/func"
        folder.mkdir(parents=True)
        for task in ("rest_run-1", "rest_run-2", "faces"):
            stem = f"sub-01_ses-{session}_task-{task}"
            (folder / f"{stem}_desc-confounds_regressors.tsv").touch()
            for space in ("T1w", "MNI152NLin6Asym_res-2"):
                for ending in ("preproc_bold", "brain_mask"):
                    (folder / f"{stem}_space-{space}_desc-{ending}.nii.gz").touch()
    with pytest.raises(StudyError, match=r"several visits \(1, 2\). Set 'session'"):
        find_runs({"fmriprep": "."}, "fmriprep", Ids(["1"]), {"1"})
    runs, _ = find_runs({"fmriprep": ".", "session": "2"}, "fmriprep", Ids(["1"]), {"1"})
    stem = "sub-01/ses-2/func/sub-01_ses-2_task-rest_run-2"
    assert len(runs["1"]) == 2
    assert runs["1"][1] == {
        "data": f"{stem}_space-MNI152NLin6Asym_res-2_desc-preproc_bold.nii.gz",
        "mask": f"{stem}_space-MNI152NLin6Asym_res-2_desc-brain_mask.nii.gz",
        "confounds": f"{stem}_desc-confounds_regressors.tsv",
    }


@needs_data
@pytest.mark.parametrize(
    ("name", "key", "rows"),
    [
        ("participants/cobre.csv", "SUB_ID", 146),
        ("participants/ds000030.tsv", "participant_id", 272),
        ("participants/ds000115.tsv", "participant_id", 99),
        ("participants/ds002748.tsv", "participant_id", 72),
        ("cobre/COBRE_within.csv", "Subject_ID", 146),
    ],
)
def test_published_tables_are_read_whole(name, key, rows):
    assert len(set(read_table(DATA / name, key).column(key))) == rows
