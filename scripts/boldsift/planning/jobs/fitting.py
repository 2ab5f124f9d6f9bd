"""The jobs that fit and measure a contrast's methods."""

import math
from dataclasses import replace

from boldsift.planning import resources
from boldsift.planning.job import CONTRAST, METHOD, Job, Product, Step, products
from boldsift.planning.jobs.cohort import CohortJobs
from boldsift.planning.jobs.networks import features_file, fold_networks, network_jobs
from boldsift.settings.fitting import (
    Audit,
    AuditedMethod,
    Block,
    Contrast,
    Design,
    Gather,
    Grid,
    Member,
    Metrics,
    Permute,
    Refit,
    Search,
    Sweep,
)
from boldsift.study.predictions import atlas_files, describe_model
from boldsift.study.study import Study
from boldsift.study.workload import Workload

OF_CONTRAST = "{analysis}/{contrast}"
OF_METHOD = OF_CONTRAST + "/{method}"
OF_BLOCK = OF_METHOD + "/{block}"

FOLDS = Step("folds", OF_CONTRAST, {"folds": CONTRAST.folds, "table": CONTRAST.folds_table})
TUNE = Step("tune", OF_BLOCK, {"tuning": METHOD.block("tuning", "{block}")})
SELECT = Step("select_features", OF_BLOCK, {"selections": METHOD.block("selections", "{block}")})
TRAIN = Step("train", OF_BLOCK, {"votes": METHOD.block("votes", "{block}")})
GATHER = Step(
    "gather",
    OF_METHOD,
    {
        "predictions": METHOD.predictions,
        "selections": METHOD.selections,
        "tuning": METHOD.tuning,
        "votes": METHOD.votes,
        "features": METHOD.features,
        "regions": METHOD.regions,
        "networks": METHOD.networks,
        "views": METHOD.views,
        "leading_values": METHOD.leading_values,
        "model": METHOD.model,
    },
)
# For a pipeline with imported parts, which cannot be saved.
GATHER_TABLES = Step(
    "gather_tables",
    OF_METHOD,
    {role: path for role, path in GATHER.files.items() if role != "model"},
    runs_like=GATHER.name,
)
METRICS = Step(
    "metrics",
    OF_CONTRAST,
    {
        "predictions": CONTRAST.predictions,
        "metrics": CONTRAST.metrics,
        "by_repeat": CONTRAST.by_repeat,
        "by_site": CONTRAST.by_site,
        "permutations": CONTRAST.permutations,
    },
)
SWEEP = Step("sweep", OF_METHOD, {"table": METHOD.sweep})
PERMUTE = Step("permute", OF_BLOCK, {"table": METHOD.block("permutations", "{block}", "tsv")})
AUDIT = Step("audit", OF_CONTRAST, {"table": CONTRAST.audit})
STEPS = [FOLDS, TUNE, SELECT, TRAIN, GATHER, GATHER_TABLES, METRICS, SWEEP, PERMUTE, AUDIT]

FEWEST_SETS = 50  # that a job's time is reckoned for


def design_of(study: Study, name: str, contrast: str) -> Design:
    analysis = study.analyses[name]
    # Where sites are what is predicted, no label could be shuffled within them.
    has_sites = any(column.name == "site" for column in analysis.covariates)
    people = {
        person.id: Member(label, person.site if has_sites else "", person.family, person.person)
        for person, label in analysis.people[contrast]
    }
    target = analysis.targets[contrast]
    return Design(Contrast(name, target, people, study.config.seed), analysis.cv)


class ContrastJobs:
    def __init__(self, study: Study, name: str, contrast: str, cohort: CohortJobs) -> None:
        self.analysis = analysis = study.analyses[name]
        self.contrast = contrast
        self.cohort = cohort
        self.entries = {method: analysis.entry(contrast, method) for method in analysis.methods}
        self.wildcards = {"analysis": name, "contrast": contrast}
        self.design = design_of(study, name, contrast)
        self.folds = Job(FOLDS, self.wildcards, self.design, {"summary": cohort.summary})
        self.networks = {
            method: network_jobs(cohort, analysis, method) for method in analysis.methods
        }
        self.fitted = {
            method: fold_networks(cohort, self._workload(method), self.folds)
            for method in analysis.methods
        }
        self.features = {method: self._features(method) for method in analysis.methods}
        self.gathered = {method: self._gather(method) for method in analysis.methods}
        self.metrics = self._metrics()
        self.sweeps = [self._sweep(method, grid) for method, grid in analysis.sweeps.items()]
        self.audits = [self._audit()] if analysis.audited else []

    def _features(self, method: str) -> list[Product]:
        """A file for each of the method's kinds, and then any covariates to remove."""
        removed = self.analysis.adjusted_for if self.analysis.adjust(method) else []
        covariates = self.cohort.covariates(removed)
        kinds = range(len(self.entries[method].kinds))
        return [features_file(self.cohort, self.analysis, method, at) for at in kinds] + covariates

    def _user_code(self, methods: list[str]) -> list[str]:
        return sorted({file for method in methods for file in self.entries[method].files})

    def _workload(self, method: str) -> Workload:
        return Workload(self.analysis, self.contrast, method)

    def _search(self, method: str, grid: Grid | None = None) -> Search:
        entry, adjust = self.entries[method], self.analysis.adjust(method)
        grid = grid or self.analysis.grids[method]
        return Search(method, entry.recipe, grid, entry.greedy, adjust)

    def _fitting(
        self,
        step: Step,
        method: str,
        settings: object,
        reads: dict[str, list[Product]],
        seconds: float,
        block: int | None = None,
    ) -> Job:
        """A job that runs one method on its features."""
        wildcards = self.wildcards | {"method": method}
        if block is not None:
            wildcards["block"] = str(block)
        seconds = max(seconds, self._workload(method).seconds(FEWEST_SETS))
        return Job(
            step,
            wildcards,
            settings,
            {"features": self.features[method], "fitted": self.fitted[method]} | reads,
            sources=self._user_code([method]),
            loads=self.entries[method].recipe.code,
            cost=resources.of_cohort(self.cohort.cohort, seconds),
        )

    def _tuning(self, method: str) -> list[Job]:
        if not self.analysis.is_tuned(method):
            return []
        methods = self.analysis.tuned_together(method)
        work = self._workload(methods[0])
        count = work.blocks(inner=True)
        reads = {name: self.features[name] for name in methods}
        reads["fitted"] = list(
            {each.path: each for name in methods for each in self.fitted[name]}.values()
        )
        return [
            Job(
                TUNE,
                self.wildcards | {"method": methods[0], "block": str(number)},
                [Block(self._search(name), number, count) for name in methods],
                reads | {"folds": self.folds.products("folds")},
                sources=self._user_code(methods),
                loads=[code for name in methods for code in self.entries[name].recipe.code],
                cost=resources.of_cohort(self.cohort.cohort, work.seconds(work.inner_sets / count)),
            )
            for number in range(count)
        ]

    def _gather(self, method: str) -> Job:
        work, folds = self._workload(method), {"folds": self.folds.products("folds")}
        tuning, count = products(self._tuning(method)), work.blocks(inner=False)
        selections, votes, seconds = [], [], work.seconds(work.selecting_sets / count)
        for number in range(count):
            block = Block(self._search(method), number, count)
            reads = folds | {"tuning": tuning}
            selected = self._fitting(SELECT, method, block, reads, seconds, number).products()
            reads = folds | {"selections": selected}
            votes += self._fitting(TRAIN, method, block, reads, seconds, number).products()
            selections += selected
        cohort, entry = self.cohort.cohort, self.entries[method]
        atlases = [cohort.config.other_atlases.get(kind.atlas or "") for kind in entry.kinds]
        settings = Gather(
            search=self._search(method),
            design=self.design,
            atlas=cohort.config.atlas,
            other_atlases={at: atlas for at, atlas in enumerate(atlases) if atlas},
            description=describe_model(self.analysis, self.contrast, method),
            atlas_files=atlas_files(cohort, entry),
        )
        reads = folds | {"selections": selections, "votes": votes, "summary": self.cohort.summary}
        step = GATHER if entry.is_saved else GATHER_TABLES
        job = self._fitting(step, method, settings, reads, work.seconds(work.outer_sets))
        return replace(job, sources=job.sources + cohort.atlas_files)

    def refit(self, step: Step, method: str) -> Job:
        """A job that fits a method again, and so reads what its `gather` does."""
        settings = Refit(self._search(method), self.design)
        return replace(self.gathered[method], step=step, settings=settings)

    def _permutations(self, method: str) -> list[Job]:
        work, search = self._workload(method), self._search(method)
        planned, reads = work.permutations, {"folds": self.folds.products("folds")}
        if planned.stops_early:
            reads["predictions"] = self.gathered[method].products("predictions")
        jobs, size, seed = [], planned.per_job, self.design.contrast.seed
        for number in range(math.ceil(planned.count / size)):
            first, last = number * size + 1, (number + 1) * size
            settings = Permute(
                search, seed, first, last, planned.stops_early, planned.most_if_refitted
            )
            seconds = work.seconds_per_permutation * size
            jobs.append(self._fitting(PERMUTE, method, settings, reads, seconds, number))
        return jobs

    def _metrics(self) -> Job:
        people = self.design.contrast.people
        sites = {id_: member.site for id_, member in people.items() if member.site}
        permutations = [job for method in self.gathered for job in self._permutations(method)]
        reads = {
            "folds": self.folds.products("folds"),
            "predictions": products(list(self.gathered.values()), "predictions"),
            "permutations": products(permutations),
        }
        counts = {method: self._workload(method).permutations.count for method in self.gathered}
        settings = Metrics(counts, self.analysis.tried, sites)
        return Job(METRICS, self.wildcards, settings, reads, cost=self.cohort.cost)

    def _sweep(self, method: str, grid: Grid) -> Job:
        settings = Sweep(self.design.contrast, self._search(method, grid))
        return self._fitting(SWEEP, method, settings, {"summary": self.cohort.summary}, 0)

    def _audit(self) -> Job:
        methods, reads, seconds = [], {"summary": self.cohort.summary}, 0.0
        for method in self.analysis.audited:
            work = self._workload(method)
            methods.append(AuditedMethod(self._search(method), *work.audit))
            seconds += work.run_seconds
            reads[method] = self.features[method]
        return Job(
            AUDIT,
            self.wildcards,
            Audit(self.design.contrast, methods),
            reads,
            sources=self._user_code(self.analysis.audited),
            loads=[code for audited in methods for code in audited.search.recipe.code],
            cost=resources.of_cohort(self.cohort.cohort, seconds),
        )
