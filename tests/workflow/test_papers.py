"""`paper: n2en` and `paper: ssn` through the workflow, and their report in a browser."""

import re

import numpy as np
import pandas as pd
import pytest

from boldsift.signals.atlas import load_atlas
from builders import ROOT, jobs, region_series, series_study, snakemake

NAME = '<b>&"x'
ANALYSIS = {"cohort": "c", "contrasts": [[NAME, "control"]], "cv": {"outer": 3, "inner": 2}}
SSN = ["ssn-ssae", "ssn-sae", "pc-pca"]
SMALL = {"group": 0.05, "smooth": [0.02, 0.1], "hidden": 8}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    config, header = series_study(folder, 18), " ".join(load_atlas("aal116").names[:24:2])
    for number in range(18):
        np.savetxt(
            folder / f"series/sub-{number:02d}.txt",
            region_series(number, number % 2),
            header=header,
        )
    table = pd.read_csv(folder / "participants.tsv", sep="\t").assign(site=np.arange(18) // 6)
    table.to_csv(folder / "participants.tsv", sep="\t", index=False)
    groups = {NAME: "patient", "control": "control"}
    config["cohorts"]["c"] |= {"atlas": "aal116", "groups": groups, "columns": {"site": "site"}}
    edges = {"methods": ["edges-n2en", "edges-cnc", "edges-ttest"]}
    edges["settings"] = {"edges-n2en": {"sparsity": 0.5}}
    by_site = {"cv": {"outer": "site", "inner": 2}, "settings": dict.fromkeys(SSN[:2], SMALL)}
    config["analyses"] = {
        "n2en": ANALYSIS | {"paper": "n2en"} | edges,
        "ssn": ANALYSIS | {"paper": "ssn", "methods": SSN, "bandpass": "slow4"} | by_site,
    }
    return folder, config, jobs(snakemake(folder, config))


def test_every_exhibit_that_the_docs_list_is_written(study):
    pages = re.split(r"\n### ", (ROOT / "docs/papers.md").read_text())
    for paper in ("N2EN", "SSN"):
        (section,) = (page for page in pages if page.startswith(paper))
        names = re.findall(r"`(?:figures|tables)/(\w+)`", section)
        assert len(names) >= 6
        for name in names:
            assert list(study[0].glob(f"out/analyses/{paper.lower()}/**/{name}.*")), name


def test_networks_are_fitted_once_per_penalty_pair_for_all_methods(study):
    folder, _, ran = study
    assert ran["networks"] == 2 + 2  # with Pearson's, and one without smoothing for Fig. 4b
    assert ran["fold_networks"] == 2
    assert (ran["tune ssn-sae"], ran["tune ssn-ssae"]) == (1, 0)
    saved = np.load(folder / "out/cohorts/c/networks/band-0.027-0.073/group-0.05_smooth-0.1.npz")
    assert saved["networks"].shape == (18, 12, 12)
    assert set(saved["ids"]) == set(saved["chain"])


def test_figure_settings_fit_nothing(study):
    folder, config, _ = study
    planned = jobs(snakemake(folder, config | {"figures": {"width": 9, "top_n": 5}}, "--dry-run"))
    assert set(planned) == {
        "draw_figures",
        "draw_tables",
        "overview_figures",
        "overview_tables",
        "quality",
        "page",
    }


def test_snakemakes_own_report_has_the_captions(study):
    folder, config, _ = study
    snakemake(folder, config, "--report", "report.html")
    assert "Altered connections" in (folder / "report.html").read_text()
