"""Figures, tables and the methods text show what is in the data, and fit on a page."""

import ast
import contextlib
import html
import re
import shutil
import subprocess
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgba
from scipy import stats
from sklearn.metrics import confusion_matrix, roc_auc_score

from boldsift.evaluation.outcome import Outcome
from boldsift.evaluation.targets import TwoGroups
from boldsift.planning.jobs.reporting import distinct_styles
from boldsift.report.exhibits import read_exhibits
from boldsift.report.figures import FigureSet
from boldsift.report.hts import biomarkers
from boldsift.report.hts.tables import over_folds
from boldsift.report.hts.votes import top_regions
from boldsift.report.latex import PREAMBLE, latex_table
from boldsift.report.n2en.figures import as_tuned
from boldsift.report.validity_figures import lies_above
from boldsift.report.writing.references import known_references
from boldsift.settings.fitting import Adjustment
from builders import ROOT, run_here

PEOPLE, REGIONS = 40, 16
CONTRAST = "patient_vs_control"
THREE = ["a group whose name is long & odd_50%", "β", "007"]


def table(path):
    return pd.read_csv(path, sep="\t")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Edge 1-2 is stronger in patients and 3-4 in controls. Age drives regions 9 to 16.

    `drawn` has every figure by its analysis and name.
    """
    folder, rng = tmp_path_factory.mktemp("exhibits"), np.random.default_rng(0)
    patient = np.arange(PEOPLE) % 2
    age = 30 + 12 * patient + rng.normal(0, 4, PEOPLE)
    for at in range(PEOPLE):
        series = rng.standard_normal((200, REGIONS))
        series[:, 1] += patient[at] * series[:, 0]
        series[:, 3] += (1 - patient[at]) * series[:, 2]
        series[:, 8:] += np.sqrt(max(age[at] - 18, 0) / 60) * rng.standard_normal((200, 1))
        np.savetxt(folder / f"{at:02d}.txt", series)
    people = {"participant_id": range(PEOPLE), "group": np.where(patient, "patient", "control")}
    people |= {"age": age, "score": age, "site": np.arange(PEOPLE) // 20}
    people |= {"kind": np.resize(THREE, PEOPLE), "noise": np.resize(["a", "a", "b", "b"], PEOPLE)}
    pd.DataFrame(people).to_csv(folder / "people.csv", index=False)
    cohort = {"participants": "people.csv", "timeseries": "{id}.txt", "tr": 2}
    plain = {"cohort": "c", "audit": False, "permutations": 0, "bandpass": None}
    plain |= {"cv": {"outer": 2, "inner": 2}}
    pair = plain | {"contrasts": [["patient", "control"]]}
    n2en = pair | {"paper": "n2en", "methods": ["edges-n2en"]}
    n2en["settings"] = {"edges-n2en": {"direction": ["patients", "controls"], "gamma1": 1}}
    ssn = pair | {"paper": "ssn", "methods": ["ssn-pca"]}
    ssn["settings"] = {"ssn-pca": {"group": 0.05, "smooth": 0.5}}
    adjust = {"adjust": {"regress": "age"}}
    analyses = {"n2en": n2en, "n2en-age": n2en | adjust, "ssn": ssn, "ssn-age": ssn | adjust}
    analyses["noise"] = n2en | {"cohort": "noise", "contrasts": [["a", "b"]]}
    analyses["three"] = plain | {"cohort": "three", "contrasts": [THREE], "permutations": 3}
    analyses["three"] |= {"methods": ["edges-svm", "tangent-logistic"]}
    analyses["number"] = plain | {"targets": ["score"], "methods": ["auto"], "audit": True}
    cohorts = {"c": cohort, "noise": cohort | {"columns": {"group": "noise"}}}
    cohorts["noise"] |= {"where": {"site": [0, 1]}}
    cohorts["three"] = cohort | {"columns": {"group": "kind", "site": "site"}}
    drawn = {}

    def record(figures, figure, name):
        """Only saving takes time, and other tests save."""
        analysis = figures.folder.relative_to("results").parts[1]
        drawn[analysis, name] = figure
        (figures.folder / f".{name}.webp").touch()

    config = {"cohorts": cohorts, "analyses": analyses, "figures": {"formats": ["png"]}}
    with contextlib.chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.setattr(FigureSet, "_save", record)
        run_here(config)
    return SimpleNamespace(
        results=folder / "results", patient=patient.astype(bool), age=age, drawn=drawn
    )


def methods_text(study, analysis):
    page = (study.results / "index.html").read_text()
    section = page.partition(f'id="analyses/{analysis}"')[2]
    return html.unescape(re.search(r'<div class="methods">(.*?)</div>', section, re.DOTALL)[1])


def test_n2ens_table_4_has_both_directions(study):
    edges = table(study.results / f"analyses/n2en/{CONTRAST}/tables/table4_connections.tsv")
    first = edges[edges.Rank == 1][["Region A", "Region B", "Stronger in"]]
    assert first.to_numpy().tolist() == [[1, 2, "patient"], [3, 4, "control"]]


def test_n2ens_sweeps_are_drawn_in_the_tuned_direction():
    sweep = [
        {"direction": direction, "threshold": threshold, "accuracy": accuracy}
        for direction, accuracy in (("patients", 0.9), ("controls", 0.5))
        for threshold in ("0", "0.1")
    ]
    chosen = pd.DataFrame({"direction": ["controls", "patients", "patients"], "threshold": "0"})
    assert as_tuned(pd.DataFrame(sweep), chosen).to_dict("records") == sweep[:2]


def test_n2ens_table_2_names_no_method_that_did_not_run(study):
    assert (
        "CNC"
        not in (
            study.results / f"analyses/n2en/{CONTRAST}/tables/table2_performance.tex"
        ).read_text()
    )


def test_ssns_regions_are_tested_without_smoothing(study):
    unsmoothed = np.load(next(study.results.glob("**/clustering/group-0.05_smooth-0.npz")))
    patient = study.patient[unsmoothed["ids"].astype(int)]
    t = stats.ttest_ind(unsmoothed["clustering"][patient], unsmoothed["clustering"][~patient])[0]
    shown = table(study.results / "analyses/ssn/tables/fig4_regions.tsv")
    np.testing.assert_allclose(shown.t, t[shown.Region - 1], atol=0.006)


@pytest.mark.parametrize(
    "path", [f"n2en{{}}/{CONTRAST}/tables/table5_topology.tsv", "ssn{}/tables/fig4_regions.tsv"]
)
def test_what_age_explains_is_gone_under_adjust(study, path):
    plain, adjusted = (table(study.results / "analyses" / path.format(n)) for n in ("", "-age"))
    assert plain.t.abs().max() > 4
    assert adjusted.t.abs().max() < 2.5


def test_ssns_connectome_names_the_edges_that_differ(study):
    (panel,) = study.drawn["ssn", "fig4_connectomes"].axes[:1]
    assert {"1", "2", "3", "4"} <= {text.get_text().strip() for text in panel.texts}


@pytest.mark.parametrize("is_adjusted", [False, True])
def test_biomarkers_meet_clinical_scores_adjusted(study, monkeypatch, is_adjusted):
    """A feature that is age and a little noise says nothing of age once that is removed."""
    covariates = next(study.results.glob("cohorts/c/features/covariates*.npz"))
    ids, shown = np.load(covariates)["ids"], {}
    age = study.age[ids.astype(int)]
    values = age + np.random.default_rng(1).normal(0, 0.5, PEOPLE)
    results = SimpleNamespace(
        folds=SimpleNamespace(ids=ids, rows=np.arange(PEOPLE)),
        paper=SimpleNamespace(methods=["m"]),
        layout=SimpleNamespace(root=study.results),
        settings=SimpleNamespace(
            adjust=Adjustment(["age"]),
            adjusted_for=covariates if is_adjusted else None,
            methods={"m": SimpleNamespace(reads=["falff"])},
        ),
    )
    monkeypatch.setattr(biomarkers, "score_panels", lambda *given: shown.update(given[2]))
    bands = {"slow4": pd.DataFrame({"feature": [0], "region": ["r"]})}
    biomarkers.against_scores(results, bands, {"values": values[:, None, None]}, None)
    r = np.corrcoef(shown["fALFF (slow-4) in\nr"], age)[0, 1]
    assert r == pytest.approx(0 if is_adjusted else 1, abs=0.05)


def test_hts_picks_regions_by_frequency_and_orders_them_by_weight():
    patches = [("heavy", 0.2, 9), ("usual", 1, 3), ("often", 1, 1), ("often", 1, 1)]
    selected = pd.DataFrame(patches, columns=["region", "selected", "cumulative_weight"])
    assert top_regions(selected.assign(task="slow4"), 2).region.tolist() == ["usual", "often"]


def test_hts_table_2_gives_the_mean_of_the_folds_whose_spread_it_gives():
    """Each fold ranks its people rightly, though all together they are not."""
    labels, score = np.array([False, True] * 2), np.array([-2, -1, 1, 2.0])
    results = SimpleNamespace(
        outcomes={"m": [Outcome(labels, score > 0, score, np.array([1, 1, 2, 2]))]},
        target=TwoGroups(["a", "b"]),
        pooled=False,
    )
    assert over_folds(results, "m", "auc") == "100.0 ± 0.0"
    assert over_folds(results, "m", "sensitivity") == "50.0 ± 70.7"


def test_a_method_at_chance_shows_no_biomarkers(study):
    assert ("n2en", "fig5_edges") in study.drawn
    assert ("noise", "fig5_edges") not in study.drawn
    edges = table(study.results / "analyses/noise/a_vs_b/tables/table4_connections.tsv")
    assert edges["Region A"].isna().all()


def test_exhibits_come_in_their_papers_order(study):
    folders = study.results.glob("analyses/n2en/**/.index.json")
    exhibits = read_exhibits(*(index.parent for index in folders))
    assert ", ".join(exhibit.number for exhibit in exhibits if exhibit.number) == (
        "Fig. 1, Table 1, Fig. 2, Table 2, Fig. 3, Table 3, Fig. 4, Fig. 5a, Fig. 5b, Table 4, "
        "Table 5"
    )


def test_figure_1_has_this_runs_numbers(study):
    area = table(study.results / f"analyses/n2en/{CONTRAST}/metrics.tsv").auc[0]
    words = " ".join(text.get_text() for text in study.drawn["n2en", "fig1_workflow"].axes[0].texts)
    for expected in ("40 people", "16 regions", "120 edges", f"AUC {area:.2f}"):
        assert expected in " ".join(words.split())


def test_several_groups_confusion_and_curves_agree_with_scikit_learn(study):
    (folder,) = study.results.glob("analyses/three/*_vs_*")
    rows = pd.read_csv(folder / "predictions.tsv", sep="\t", dtype={"group": str, "predicted": str})
    rows = rows[rows.method == "edges-svm"]
    shown = table(folder / "tables/confusion.tsv").query("Method == 'SVM'").iloc[:, 2:]
    np.testing.assert_array_equal(shown, confusion_matrix(rows.group, rows.predicted, labels=THREE))
    scores = rows[[f"score_{group}" for group in THREE]]
    curves = [
        max(axes.lines, key=lambda line: line.zorder) for axes in study.drawn["three", "roc"].axes
    ]
    areas = [np.trapezoid(curve.get_ydata(), curve.get_xdata()) for curve in curves]
    expected = roc_auc_score(rows.group.map(THREE.index), scores, multi_class="ovo")
    assert np.mean(areas) == pytest.approx(expected, abs=1e-6)


def test_no_roc_legend_lies_on_its_panel(study):
    figure = study.drawn["three", "roc"]
    figure.draw_without_rendering()
    for axes in figure.axes:
        legend = axes.get_legend().get_window_extent()
        assert not legend.overlaps(axes.bbox)
        assert not legend.overlaps(axes.xaxis.label.get_window_extent())


def test_the_audit_counts_its_folds_and_shuffles(study):
    shuffled = table(study.results / "analyses/number/score/audit.tsv").query("labels != 'true'")
    (folds,), (runs,) = set(shuffled.folds), set(shuffled.runs)
    title = study.drawn["number", "audit"].axes[0].get_title("left")
    assert title.startswith(f"Auto: {folds} folds, {runs} shuffle")


def test_a_number_is_plotted_as_predicted_against_observed(study):
    rows = table(study.results / "analyses/number/score/predictions.tsv").query("method == 'auto'")
    (dots,) = study.drawn["number", "predicted"].axes[0].collections
    np.testing.assert_allclose(dots.get_offsets(), rows[["observed", "predicted"]])


@pytest.mark.parametrize("name", ["metrics", "confusion", "roc", "differences", "permutations"])
def test_long_names_stay_inside_their_figure(study, name):
    figure = study.drawn["three", name]
    figure.draw_without_rendering()
    page, drawing = figure.bbox_inches.padded(0.01), figure.get_tightbbox()
    assert page.contains(*drawing.min) and page.contains(*drawing.max)


@pytest.mark.parametrize(("shift", "is_explained"), [(0, False), (0.14, True)])
def test_a_null_that_lies_above_chance_is_noticed(shift, is_explained):
    null = pd.Series(np.random.default_rng(0).normal(0.5 + shift, 0.1, 99))
    assert lies_above(null, 0.5) == is_explained


def test_a_group_has_one_colour_in_every_figure(study):
    spectra = study.drawn["c", "spectra"].axes[0].lines
    colours = {line.get_label(): to_rgba(line.get_color()) for line in spectra}
    (key,) = study.drawn["ssn", "fig4_differences"].legends
    for text, patch in zip(key.texts, key.get_patches(), strict=True):
        assert patch.get_facecolor() == colours[text.get_text().removeprefix("Higher in ")]
    sizes = study.drawn["n2en", "fig1_workflow"].axes[0].child_axes[0].patches
    assert [bar.get_facecolor() for bar in sizes] == [colours["patient"], colours["control"]]


def test_no_two_methods_of_an_analysis_share_a_colour():
    entries = {name: SimpleNamespace(style=style) for name, style in zip("abcd", (0, 0, 1, 1))}
    styles = distinct_styles(SimpleNamespace(methods=list(entries), entries=entries))
    assert styles == {"a": 0, "b": 2, "c": 1, "d": 3}


@pytest.mark.parametrize(
    ("analysis", "said", "unsaid"),
    [
        (
            "n2en",
            ["patient (20 people)", "repetition time of 2 s", "16 regions", "Zhu et al. 2018",
             "tuned over patients and controls", "sparsity penalty set to 1", "No permutation"],
            ["adjusted", "band-passed", "gamma1"],
        ),
        ("noise", ["eligible with site 0 or 1"], []),
        ("ssn-age", ["adjusted for age", "one setting at a time"], ["Every combination"]),
        ("three", ["Hand and Till", "3 permutations", "every pair", "2 sites"],
         ["midway", "equally in training"]),
        ("number", ["predict score", "quartile", "No setting was tuned", "multiplied by 2.8",
                    "Zou et al. 2008", "wider band was 0.008 to 0.25 Hz"], ["AUC", "threshold"]),
    ],
)  # fmt: skip
def test_the_methods_text_says_what_ran(study, analysis, said, unsaid):
    text = methods_text(study, analysis)
    assert [words for words in said if words not in text] == []
    assert [words for words in unsaid if words in text] == []


def test_every_work_that_a_part_or_the_text_cites_has_a_reference():
    package, known = ROOT / "scripts/boldsift", [each.cited_as for each in known_references()]
    files = [*package.glob("parts/**/*.py"), *package.glob("report/writing/*.py")]
    strings = [
        node.value
        for file in files
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    cited = set(re.findall(r"[(;] ?([A-Z][^();]* \d{4})\)", " ".join(strings)))
    assert len(cited) > 15
    assert cited <= set(known)


def awkward_tables():
    word, names = "Frontal_Sup_Medial_W" * 5, [*THREE, r"\input{x} [~^*] <a|b> \"é\" ≥ -1 ξψ !`"]
    wide = [f"{name}: Balanced accuracy" for name in names] * 6
    return [
        latex_table("Wide", word, ["Method", *wide], [["[M]"] + ["82.6% (62 to 93)"] * 24] * 13),
        latex_table("Long", "A long caption. " * 35, ["Site", "n"], [[word, "1"]] * 100),
        latex_table(names[3], names[0], names, [names] * 60),
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_every_table_and_reference_compiles_within_a4(study, tmp_path):
    """LaTeX's own A4 page has narrower lines than any journal's."""
    tables = [path.read_text() for path in study.results.glob("analyses/**/*.tex")]
    assert len(tables) > 40
    assert not any(re.search(r"\\caption\{(Table|Fig)", source) for source in tables)
    (tmp_path / "all.bib").write_text("".join(each.bibtex for each in known_references()))
    (tmp_path / "all.tex").write_text(
        rf"\documentclass[a4paper]{{article}}{PREAMBLE}\begin{{document}}"
        + "\\clearpage\n".join(tables + awkward_tables())
        + r"\nocite{*}\bibliographystyle{plain}\bibliography{all}\end{document}"
    )
    for command in ("pdflatex -draftmode -interaction=nonstopmode all", "bibtex all"):
        done = subprocess.run(command.split(), cwd=tmp_path, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-3000:]
        assert not re.findall(r"Overfull.*|Float too large.*|Warning--.*", done.stdout)
