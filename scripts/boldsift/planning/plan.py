"""Every job of a study, and the targets that stop part of the way."""

from boldsift.planning.job import Job, with_upstream
from boldsift.planning.jobs import (
    cohort,
    fitting,
    networks,
    page,
    predicting,
    preprocessing,
    reading,
    reporting,
)
from boldsift.study.study import Study

STAGES = (preprocessing, reading, cohort, networks, fitting, predicting, reporting, page)
STEPS = {step.name: step for stage in STAGES for step in stage.STEPS}


class Plan:
    def __init__(self, study: Study) -> None:
        study.problems.raise_any()
        self.study = study
        self.root = study.layout.root
        self.cohorts = {name: cohort.CohortJobs(study, name) for name in study.cohorts}
        self.contrasts: dict[tuple[str, str], fitting.ContrastJobs] = {}
        exhibits = []
        for name, analysis in study.analyses.items():
            people = self.cohorts[analysis.config.cohort]
            contrasts = [
                fitting.ContrastJobs(study, name, contrast, people) for contrast in analysis.targets
            ]
            self.contrasts |= {(name, jobs.contrast): jobs for jobs in contrasts}
            exhibits.append(reporting.ExhibitJobs(study, name, contrasts))

        overlays = [job for people in self.cohorts.values() for job in self._overlays(people)]
        features = reading.truth_jobs(study)
        for people in self.cohorts.values():
            features += [people.subjects, *people.built.values()]
        predictions = [self._prediction(name) for name in study.predictions]
        evaluate = features + predictions
        for jobs in self.contrasts.values():
            evaluate += [jobs.metrics, *jobs.audits]
        figures = overlays + [job for each in exhibits for job in each.jobs]
        figures += [reporting.quality_job(study, people) for people in self.cohorts.values()]
        screened = [job for each in self.cohorts.values() for job in (each.screen, each.subjects)]
        everything = [
            page.page_job(study, exhibits, screened + predictions + figures, evaluate + figures)
        ]

        wanted = {"features": features, "evaluate": evaluate, "figures": figures, "all": everything}
        wanted["preprocess"] = overlays
        self.targets = {name: with_upstream(jobs) for name, jobs in wanted.items()}
        self.jobs = self.targets["all"]

    def _overlays(self, people: cohort.CohortJobs) -> list[Job]:
        if not (jobs := preprocessing.preprocess_jobs(people.reading)):
            return []
        look = reporting.look_of(self.study, people, {})
        return [preprocessing.overlays_job(people.name, people.cohort, jobs, look)]

    def _prediction(self, name: str) -> Job:
        prediction = self.study.predictions[name]
        origin = self.study.own_models.get(name)
        training = self.contrasts[origin] if origin else None
        scored = self.cohorts[prediction.cohort_name]
        return predicting.predict_job(name, prediction, scored, training)
