"""The settings of the steps that draw."""

from boldsift.storage import Record
from boldsift.study.methods import METHODS
from boldsift.study.settings.reading import fingerprints
from boldsift.study.study import Study


def _results(study: Study, analysis: str) -> Record:
    own = study.analyses[analysis]
    return {
        "analysis": analysis,
        "cohort": own.config["cohort"],
        "contrasts": list(own.contrasts.items()),
        "features": {name: study.feature_files(analysis, name)[0] for name in own.methods},
        "covariates": study.covariate_files(analysis),
        "filter_folder": own.filter_folder,
        "atlas": own.cohort.config["atlas"],
        "labels": own.labels(),
        "simulated": own.cohort.source == "simulate",
        "cv": own.cv,
        "permutations": own.config["permutations"],
    }


def _exhibits(study: Study, analysis: str, contrast: str | None, kind: str) -> Record:
    """For one contrast's exhibits or, without one, for those that span the analysis."""
    own = study.analyses[analysis]
    settings = _results(study, analysis) | {"contrast": contrast}
    if own.paper and (own.paper.per_contrast or not contrast):
        function = "draw" if contrast else "overview"
        columns = own.cohort.config["columns"]
        settings |= {
            "implementation": f"{own.paper.exhibits}.{kind}:{function}",
            "top_n": study.config["figures"]["top_n"],
            "own_methods": [method for method in own.methods if method in own.paper.methods],
            "sweeps": list(own.sweeps),
            "networks": {method: list(own.networks(method)) for method in own.methods},
            "scores": own.scores,
            "age": own.ages,
            "sex": own.cohort.texts(columns["sex"]) if "sex" in columns else {},
        }
    return settings


def _look(study: Study) -> Record:
    return {key: value for key, value in study.config["figures"].items() if key != "top_n"}


def draw_tables(study: Study, analysis: str, contrast: str | None = None) -> Record:
    return _exhibits(study, analysis, contrast, "tables")


def draw_figures(study: Study, analysis: str, contrast: str | None = None) -> Record:
    own = study.analyses[analysis]
    styles = {method: METHODS[method].style for method in own.methods}
    shown = {"styles": styles, "audited": own.audited if contrast else []}
    return _exhibits(study, analysis, contrast, "figures") | _look(study) | shown


def quality(study: Study, cohort: str) -> Record:
    own = study.cohorts[cohort]
    facts = {"reader": own.reader, "simulated": own.source == "simulate"}
    return _look(study) | own.falff | facts | {"atlas": own.config["atlas"]}


def page(study: Study) -> Record:
    return {
        "config": study.config,
        "cohorts": [
            {
                "name": name,
                "simulated": cohort.source == "simulate",
                "notes": cohort.notes,
                "has_motion": cohort.has_motion,
                **cohort.falff,
                "files": cohort.shared_files,
                "fingerprints": fingerprints(cohort.shared_files),
            }
            for name, cohort in study.cohorts.items()
        ],
        "analyses": [
            _results(study, name)
            | {"notes": own.notes, "paper": own.config.get("paper"), "bandpass": own.bandpass}
            | {"grids": own.grids, "kinds": [[m, METHODS[m].features] for m in own.methods]}
            | {"adjust": own.config["adjust"]}
            for name, own in study.analyses.items()
        ],
        "predictions": [
            {"name": name, "model": own.path, "cohort": own.cohort_name, "notes": own.notes}
            | {"label": own.entry.label, "groups": own.model["groups"]}
            | {"simulated": own.model["simulated"] or own.cohort.source == "simulate"}
            for name, own in study.predictions.items()
        ],
    }
