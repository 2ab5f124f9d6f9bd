"""A whole config, checked against the files: its cohorts, analyses and predictions."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from boldsift.errors import Problems, StudyError, nearest
from boldsift.storage import Record
from boldsift.study import covariates
from boldsift.study.analysis import Analysis
from boldsift.study.cohort import Cohort
from boldsift.study.config import resolve
from boldsift.study.methods import COVARIATES, METHODS
from boldsift.study.model_files import read_description
from boldsift.study.predictions import Prediction, describe_model
from boldsift.study.workload import Workload

UNFILTERED = ("falff", "tables")


class Study:
    """Parts that have a problem are left out, and `problems` says why."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self.config = resolve(config)
        self.output = Path(self.config["output"])
        self.problems = Problems()
        self.cohorts: dict[str, Cohort] = {}
        self.analyses: dict[str, Analysis] = {}
        self.predictions: dict[str, Prediction] = {}
        analysed, scored = (
            {own["cohort"] for own in self.config[part].values()}
            for part in ("analyses", "predictions")
        )
        for name, cohort in self.config["cohorts"].items():
            with self.problems.about(f"cohort {name}"):
                self.cohorts[name] = Cohort(cohort, name in analysed - scored)
                self.cohorts[name].problems.raise_any()
        for name, analysis in self.config["analyses"].items():
            with self.problems.about(f"analysis {name}"):
                if own := self._cohort(analysis["cohort"]):
                    self.analyses[name] = Analysis(analysis, own)
        for name, wanted in self.config["predictions"].items():
            with self.problems.about(f"predictions {name}"):
                if own := self._cohort(wanted["cohort"]):
                    self.predictions[name] = self._prediction(wanted, own)

    def _cohort(self, name: str) -> Cohort | None:
        if name not in (known := self.config["cohorts"]):
            raise StudyError(f"there is no cohort '{name}'. {nearest(name, known)}")
        return self.cohorts.get(name)

    def _prediction(self, wanted: Record, cohort: Cohort) -> Prediction:
        named = Path(wanted["model"]).resolve()
        for job in self.methods():
            path = self.output.joinpath("analyses", *job.values(), "model.zip")
            if path.resolve() == named:
                model = describe_model(
                    self.analyses[job["analysis"]], job["contrast"], job["method"]
                )
                return Prediction(str(path), model, cohort, wanted["cohort"], own=True)
        model = read_description(wanted["model"])
        return Prediction(wanted["model"], model, cohort, wanted["cohort"], own=False)

    def notes(self) -> list[str]:
        """Where the study departs from its defaults without being told to."""
        parts: Record = {"Cohort": self.cohorts, "Analysis": self.analyses}
        return [
            f"{kind} {name}: {note}"
            for kind, named in (parts | {"Predictions": self.predictions}).items()
            for name, part in named.items()
            for note in part.notes
        ]

    def contrasts(self) -> list[Record]:
        return [
            {"analysis": name, "contrast": contrast}
            for name, analysis in self.analyses.items()
            for contrast in analysis.contrasts
        ]

    def methods(self) -> list[Record]:
        return [
            job | {"method": method}
            for job in self.contrasts()
            for method in self.analyses[job["analysis"]].methods
        ]

    def workload(self, analysis: str, contrast: str, method: str) -> Workload:
        return Workload(self.analyses[analysis], contrast, method)

    def audits(self) -> list[Record]:
        return [job for job in self.contrasts() if self.analyses[job["analysis"]].audited]

    def papers(self) -> list[Record]:
        return [{"analysis": name} for name, analysis in self.analyses.items() if analysis.paper]

    def simulated_cohorts(self) -> list[str]:
        return [name for name, cohort in self.cohorts.items() if cohort.source == "simulate"]

    def covariate_files(self, analysis: str, method: str = COVARIATES) -> list[Record]:
        own = self.analyses[analysis]
        file = {"cohort": own.config["cohort"], "band": ""}
        read = own.covariates_of(method)
        return [file | {"kind": covariates.file_name(read)}] if read else []

    def feature_files(self, analysis: str, method: str) -> list[Record]:
        """The wildcards of the feature files that a method reads, its own kind first."""
        own, kind = self.analyses[analysis], METHODS[method].features
        band = "" if kind in UNFILTERED else own.filter_folder
        kinds = [f"clustering/{name}" for name in own.networks(method)] or [kind]
        files = [{"cohort": own.config["cohort"], "band": band, "kind": kind} for kind in kinds]
        return files * (method != COVARIATES) + self.covariate_files(analysis, method)

    def audit_files(self, analysis: str, method: str) -> list[Record]:
        """Smoothing in the paper's order starts again from the correlations."""
        files = self.feature_files(analysis, method)
        return files + [files[0] | {"kind": "correlations"}] * (
            "smooth" in METHODS[method].parameters
        )

    def network_files(self, analysis: str, method: str) -> list[Record]:
        own = self.analyses[analysis]
        file = {"cohort": own.config["cohort"], "band": own.filter_folder}
        return [file | {"network": name} for name in own.networks(method)]

    def features(self) -> list[Record]:
        return [
            file
            for name, analysis in self.analyses.items()
            for method in analysis.methods
            for file in self.feature_files(name, method)
        ]
