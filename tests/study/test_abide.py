"""The `abide` source, with nilearn's requests answered from memory."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import requests

from boldsift.commands.check import check
from boldsift.errors import StudyError
from boldsift.signals.atlas import AAL_CODES
from boldsift.sources import abide
from builders import region_series, study_for

CONFIG = {"cohorts": {"c": {"abide": {"sites": ["nyu", "KKI"], "folder": "cache"}}}}


@pytest.fixture
def asked(here, monkeypatch):
    numbers, sites = np.arange(50001, 50013), np.repeat(["NYU", "KKI", "CMU"], 4)
    table = pd.DataFrame({"SUB_ID": numbers, "SITE_ID": sites, "DX_GROUP": 1 + numbers % 2})
    prefixes = [*sites[:8], "CMU_a", "CMU_b", "CMU_a", "CMU_b"]
    table = table.assign(FILE_ID=[f"{s}_00{n}" for s, n in zip(prefixes, numbers)], SEX=1)
    table = table.assign(AGE_AT_SCAN=20, func_mean_fd=0.1, **dict.fromkeys(abide.RATINGS, "OK"))
    table.loc[0, ["qc_anat_rater_2", "qc_func_rater_2"]] = "maybe"
    table.loc[1, "qc_rater_1"], table.loc[2, "FILE_ID"] = "fail", "no_filename"
    urls = []

    def send(session, request, **options):
        urls.append(request.url)
        response, body = requests.Response(), io.BytesIO()
        if request.url.endswith(".csv"):
            table.to_csv(body)
        else:
            header = "\t".join(f"#{code}" for code in AAL_CODES)
            np.savetxt(
                body,
                region_series(len(urls), regions=116),
                delimiter="\t",
                header=header,
                comments="",
            )
        response.status_code, response.raw = 200, io.BytesIO(body.getvalue())
        return response

    monkeypatch.setattr(requests.Session, "send", send)
    return urls


def test_chosen_sites_are_fetched_once_into_nilearns_layout(asked):
    members = study_for(CONFIG).cohorts["c"].members
    assert [(person.id[-1], person.runs[0].tr) for person in members] == [
        *[("1", 2), ("4", 2)],
        *[(digit, 2.5) for digit in "5678"],
    ]
    assert len(asked) == 7
    lines, problems = check(CONFIG)
    assert (lines[0], problems, len(asked)) == (
        "Cohort c: 6 people (autism: 3, control: 3).",
        [],
        7,
    )
    Path("cache/ABIDE_pcp/cpac/nofilt_noglobal/KKI_0050005_rois_aal.1D").unlink()
    assert len(study_for(CONFIG).cohorts["c"].members) == 6
    assert asked[7:] == [asked[3]]


def test_no_network_and_a_mistyped_site_get_a_message(asked, monkeypatch):
    def refuse(*arguments, **options):
        raise requests.ConnectionError("no route")

    monkeypatch.setattr(requests.Session, "send", refuse)
    with pytest.raises(StudyError, match="cannot download ABIDE into cache"):
        study_for(CONFIG)
    with pytest.raises(StudyError, match="Did you mean 'UM_1'"):
        study_for({"cohorts": {"c": {"abide": {"sites": ["UM1"]}}}})


def test_each_half_of_cmu_gets_its_own_tr_and_no_other_site_changes(asked):
    def times(sites, **keys):
        cohort = {"abide": {"sites": sites, "folder": "cache"}} | keys
        return [x.runs[0].tr for x in study_for({"cohorts": {"c": cohort}}).cohorts["c"].members]

    assert times(["CMU", "KKI"], tr={"CMU_a": 2, "CMU_b": 1.5}) == [2.5] * 4 + [2, 1.5, 2, 1.5]
    for keys in ({}, {"tr": 2}):
        with pytest.raises(StudyError, match="CMU scanned at two"):
            times(["CMU", "KKI"], **keys)
    with pytest.raises(StudyError, match="KKI did not scan at"):
        times(["NYU", "KKI"], tr=2)


def test_niaks_series_have_no_spectrum(asked):
    cohort = {"abide": {"sites": ["KKI"], "folder": "cache", "pipeline": "niak"}}
    analysis = {"cohort": "c", "contrasts": [["autism", "control"]], "methods": ["edges-svm"]}
    assert study_for({"cohorts": {"c": cohort}, "analyses": {"a": analysis}}).analyses
    with pytest.raises(StudyError, match="nothing says where"):
        study_for({"cohorts": {"c": cohort}, "analyses": {"a": analysis | {"methods": ["auto"]}}})
