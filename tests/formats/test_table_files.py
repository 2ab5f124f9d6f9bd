import itertools
import json
import random

import numpy as np
import openpyxl
import pandas as pd
import pytest
from bids import BIDSLayout

from boldsift.errors import StudyError
from boldsift.formats.bids import Dataset
from boldsift.formats.motion import MOTION, read_confounds
from boldsift.formats.tables import read_table
from formats.layouts import xls

PEOPLE = pd.DataFrame(
    {"id": ["101", "102", "103"], "group": ["Müller", "µ°", "b c"], "age": [1234.5, 8.25, 30]}
)
ROWS = [list(PEOPLE), *PEOPLE.astype({"id": int}).to_numpy().tolist()]


def with_row(text):
    header, _, body = PEOPLE.to_csv(index=False).partition("\n")
    return lambda path: path.write_text(f"{header}\n{text}\n{body}")


WRITERS = {
    "windows.csv": lambda p: PEOPLE.to_csv(p, sep=";", decimal=",", encoding="cp1252"),
    "unicode.txt": lambda p: PEOPLE.to_csv(p, sep="\t", encoding="utf-16", lineterminator="\r\n"),
    "old_mac.csv": lambda p: PEOPLE.to_csv(p, lineterminator="\r"),
    "r.txt": lambda p: PEOPLE.set_axis([1, 2, 3]).to_csv(p, sep=" ", index_label=False, quoting=2),
    "hint.csv": lambda p: p.write_text("sep=;\n" + PEOPLE.to_csv(sep=";")),
    "thousands.csv": lambda p: PEOPLE.to_csv(p, float_format="{:,.2f}".format),
    "formulas.csv": lambda p: p.write_text(PEOPLE.to_csv().replace("101", '="101"')),
    "typed.csv": lambda p: PEOPLE.to_csv(p, header=["ID ", "Group", "AGE"]),
    "units.csv": with_row(",,years"),
    "brackets.csv": with_row("(text),[-],(y)"),
    "described.csv": with_row("Subject number,Diagnosis,Age in years"),
    "old.xls": lambda p: xls(p, [["Participants"], [], *ROWS]),
    "new.xlsx": lambda p: PEOPLE.astype({"id": int}).to_excel(p, startrow=2, startcol=1),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_way_of_saving_gives_back_the_table(tmp_path, name):
    WRITERS[name](tmp_path / name)
    table = read_table(tmp_path / name, "id")
    assert table.column("id") == list(PEOPLE.id)
    assert table.column("group") == list(PEOPLE.group)
    assert table.numbers("age") == list(PEOPLE.age)


@pytest.mark.parametrize("first", ["s1", "sub-01", "7", "ann"])
def test_a_first_person_with_a_mistyped_number_is_no_row_of_units(tmp_path, first):
    others = ["bob", "cy"] if first == "ann" else [first + "2", first + "3"]
    (tmp_path / "a.csv").write_text("id,group,age\n{},a,old\n{},a,3\n{},b,4".format(first, *others))
    assert read_table(tmp_path / "a.csv", "id").column("id") == [first, *others]


@pytest.mark.parametrize(
    "cells", [("1.341", "2.113,5"), ("1,341", "2,113.5"), ("1 341", "2 113,5")]
)
def test_one_cell_shows_a_columns_thousands_mark(tmp_path, cells):
    (tmp_path / "a.csv").write_text("id;volume\n1;{}\n2;{}\n".format(*cells))
    assert read_table(tmp_path / "a.csv", "id").numbers("volume") == [1341, 2113.5]


def test_a_sheet_past_the_limit_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "id"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(StudyError, match="limit"):
        read_table(tmp_path / "a.xlsx", "id")


def test_every_programs_motion_is_read_alike(tmp_path):
    moved = np.random.default_rng(0).normal(0, [1, 1, 1, 0.01, 0.01, 0.01], (40, 6))
    degrees = np.c_[moved[:, :3], np.degrees(moved[:, 3:])]
    afni = degrees[:, [5, 3, 4, 2, 0, 1]]
    files = {
        "rp_a.txt": moved,
        "a.par": np.roll(moved, 3, axis=1),
        "sub-1_desc-movementParameters_motion.1D": afni,
        "dfile.r01.1D": np.c_[0:40, afni, moved[:, :2]],
        "Movement_Regressors.txt": np.c_[degrees, moved],
    }
    for name, values in files.items():
        np.savetxt(tmp_path / name, values)
    pd.DataFrame(afni, columns=["roll", "pitch", "yaw", "dS", "dL", "dP"]).to_csv(
        tmp_path / "titled.csv", index=False
    )
    for name in [*files, "titled.csv"]:
        table = read_confounds(str(tmp_path / name))
        np.testing.assert_allclose(np.transpose([table.numbers(x) for x in MOTION]), moved)


def test_sidecars_are_inherited_from_the_top_down(tmp_path):
    func = tmp_path / "sub-1/ses-a/func"
    func.mkdir(parents=True)
    sidecars = {
        "task-rest_bold.json": {"RepetitionTime": 2, "top": 1},
        "task-other_bold.json": {"other": 1},
        "sub-1/sub-1_task-rest_bold.json": {"RepetitionTime": 2.5},
        "sub-1/ses-a/func/sub-1_ses-a_task-rest_run-2_bold.json": {"RepetitionTime": 3},
    }
    for name, content in sidecars.items():
        (tmp_path / name).write_text(json.dumps(content))
    runs = [str(func / f"sub-1_ses-a_task-rest_run-{run}_bold.nii.gz") for run in (1, 2)]
    assert list(map(Dataset().metadata, runs)) == [
        {"RepetitionTime": 2.5, "top": 1},
        {"RepetitionTime": 3, "top": 1},
    ]


@pytest.mark.parametrize("seed", range(3))
def test_inheritance_agrees_with_pybids(tmp_path, seed):
    rng, scans = random.Random(seed), []
    places = [("", "task-rest"), ("", "task-other"), ("", "task-rest_acq-slow")]
    for sub, ses in itertools.product(("sub-1", "sub-10"), ("ses-a", "ses-b")):
        places += [(sub, f"{sub}_task-rest"), (f"{sub}/{ses}", f"{sub}_{ses}_task-rest")]
        for ending in ("task-rest_run-1", "task-rest_acq-slow_run-2", "task-other"):
            places.append((f"{sub}/{ses}/func", f"{sub}_{ses}_{ending}"))
            scans.append(tmp_path / "{}/{}_bold.nii.gz".format(*places[-1]))
            scans[-1].parent.mkdir(parents=True, exist_ok=True)
            scans[-1].touch()
    for folder, stem in rng.sample(places, len(places) // 2):
        content = dict.fromkeys(rng.sample(["A", "B", "C", "D"], 2), stem)
        (tmp_path / folder / f"{stem}_bold.json").write_text(json.dumps(content))
    layout, dataset = BIDSLayout(tmp_path, validate=False), Dataset()
    theirs = [dict(layout.get_metadata(scan)) for scan in scans]
    assert any(len(set(metadata.values())) > 1 for metadata in theirs)
    assert [dataset.metadata(str(scan)) for scan in scans] == theirs
