"""A whole config, checked against the files: its cohorts, analyses and predictions."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from boldsift.config.resolve import resolve
from boldsift.config.types import CohortConfig, PredictionConfig
from boldsift.errors import Problems, StudyError, nearest
from boldsift.layout import Layout
from boldsift.study.analysis import Analysis
from boldsift.study.cohort import Cohort
from boldsift.study.entries import NOT_SAVED
from boldsift.study.methods import METHODS, auto_with
from boldsift.study.model_files import PlannedModel, read_description
from boldsift.study.pipelines import pipeline_entry, require_free_name
from boldsift.study.predictions import Prediction, describe_model


class Study:
    """Parts that have a problem are left out, and `problems` says why."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self.resolved, self.config = resolve(config)
        self.layout = Layout(Path(self.config.output))
        self.problems = Problems()
        self.cohorts: dict[str, Cohort] = {}
        self.analyses: dict[str, Analysis] = {}
        self.predictions: dict[str, Prediction] = {}
        self.own_models: dict[str, tuple[str, str]] = {}  # the analysis and contrast
        for name, cohort in self.config.cohorts.items():
            with self.problems.about(f"cohort {name}"):
                self.cohorts[name] = self._read_cohort(name, cohort)
                self.cohorts[name].problems.raise_any()
        pipelines = {}
        for number, (name, pipeline) in enumerate(self.config.pipelines.items()):
            with self.problems.about(f"pipeline {name}"):
                require_free_name(name)
                pipelines[name] = pipeline_entry(name, pipeline, self.config.seed, number)
        broken = self.config.pipelines.keys() - pipelines.keys()
        for name, analysis in self.config.analyses.items():
            if broken.intersection(analysis.methods or []):
                continue
            with self.problems.about(f"analysis {name}"):
                if found := self._cohort(analysis.cohort):
                    entries = METHODS | {"auto": auto_with(list(found.found)[1:])} | pipelines
                    self.analyses[name] = Analysis(analysis, found, entries)
        for name, wanted in self.config.predictions.items():
            with self.problems.about(f"predictions {name}"):
                if found := self._cohort(wanted.cohort):
                    self.predictions[name] = self._prediction(name, wanted, found)

    def _read_cohort(self, name: str, config: CohortConfig) -> Cohort:
        analyses = [each for each in self.config.analyses.values() if each.cohort == name]
        scored = any(wanted.cohort == name for wanted in self.config.predictions.values())
        by_group = all(each.among or not each.targets for each in analyses)
        return Cohort(
            config,
            needs_groups=bool(analyses) and by_group and not scored,
            only_scored=scored and not analyses,
        )

    def _cohort(self, name: str) -> Cohort | None:
        if name not in (known := self.config.cohorts):
            raise StudyError(f"there is no cohort '{name}'. {nearest(name, known)}")
        return self.cohorts.get(name)

    def _prediction(self, name: str, wanted: PredictionConfig, cohort: Cohort) -> Prediction:
        named = Path(wanted.model).resolve()
        for title, analysis in self.analyses.items():
            for contrast, method in itertools.product(analysis.targets, analysis.methods):
                path = self.layout.analysis(title).contrast(contrast).method(method).model
                if path.resolve() == named:
                    if not analysis.entries[method].is_saved:
                        raise StudyError(f"{method} {NOT_SAVED}")
                    self.own_models[name] = title, contrast
                    model = msgspec.convert(
                        describe_model(analysis, contrast, method), PlannedModel
                    )
                    return Prediction(str(path), model, cohort, wanted.cohort)
        return Prediction(wanted.model, read_description(wanted.model), cohort, wanted.cohort)

    def notes(self) -> list[str]:
        """Where the study departs from its defaults without being told to."""
        parts: dict[str, Mapping[str, Cohort | Analysis | Prediction]] = {
            "Cohort": self.cohorts,
            "Analysis": self.analyses,
            "Predictions": self.predictions,
        }
        return [
            f"{kind} {name}: {note}"
            for kind, named in parts.items()
            for name, part in named.items()
            for note in part.notes
        ]
