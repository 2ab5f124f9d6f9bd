"""The jobs that draw figures and tables."""

import itertools
from dataclasses import replace

from boldsift.formats.text import canonical
from boldsift.parts.network_names import network_name
from boldsift.planning.job import ANALYSIS, COHORT, CONTRAST, Job, Product, Step, products
from boldsift.planning.jobs import explaining
from boldsift.planning.jobs.cohort import CohortJobs
from boldsift.planning.jobs.fitting import OF_CONTRAST, ContrastJobs
from boldsift.settings.features import Network
from boldsift.settings.reporting import (
    Exhibits,
    Figures,
    Look,
    PaperExhibits,
    Quality,
    Reported,
    Tables,
    Topic,
)
from boldsift.study.analysis import Analysis
from boldsift.study.describing import method_facts
from boldsift.study.networks import networks_of
from boldsift.study.study import Study

DRAW_FIGURES = Step("draw_figures", OF_CONTRAST, folders={"folder": CONTRAST.figures})
DRAW_TABLES = Step("draw_tables", OF_CONTRAST, folders={"folder": CONTRAST.tables})
OVERVIEW_FIGURES = Step(
    "overview_figures",
    "{analysis}",
    folders={"folder": ANALYSIS.figures},
    runs_like=DRAW_FIGURES.name,
)
OVERVIEW_TABLES = Step(
    "overview_tables", "{analysis}", folders={"folder": ANALYSIS.tables}, runs_like=DRAW_TABLES.name
)
QUALITY = Step("quality", "{cohort}", folders={"folder": COHORT.figures})
STEPS = [DRAW_FIGURES, DRAW_TABLES, OVERVIEW_FIGURES, OVERVIEW_TABLES, QUALITY]
STEPS += [explaining.DIRECTIONS, explaining.LEARNING_CURVE]

PERFORMANCE = Exhibits(
    Topic.PERFORMANCE,
    figures="boldsift.report.performance_figures:draw",
    tables="boldsift.report.performance_tables:draw",
)
VALIDITY = Exhibits(
    Topic.VALIDITY,
    figures="boldsift.report.validity_figures:permutations",
    tables="boldsift.report.performance_tables:sites",
)
PEOPLE = Exhibits(
    Topic.VALIDITY, figures="boldsift.report.flow:draw", tables="boldsift.report.confounds:table"
)
AUDIT = Exhibits(Topic.VALIDITY, figures="boldsift.report.validity_figures:audit")
SETTINGS = Exhibits(Topic.DETAILS, tables="boldsift.report.performance_tables:settings")

Declared = list[tuple[Exhibits, list[Product]]]  # each with the files that it opens


def look_of(study: Study, cohort: CohortJobs, styles: dict[str, int]) -> Look:
    figures, simulated = study.config.figures, cohort.cohort.simulated
    groups = sorted({person.group for person in cohort.cohort.members if person.group})
    return Look(figures.formats, figures.dpi, figures.width, simulated, styles, groups)


def distinct_styles(analysis: Analysis) -> dict[str, int]:
    """Each method has its usual colour, or if an earlier one has that, the first that is free."""
    usual = {method: analysis.entries[method].style for method in analysis.methods}
    free = (style for style in itertools.count() if style not in usual.values())
    styles: dict[str, int] = {}
    for method, style in usual.items():
        styles[method] = next(free) if style in styles.values() else style
    return styles


def _spellings(analysis: Analysis) -> dict[str, dict[str, str]]:
    cohort, spellings = analysis.cohort, {}
    for covariate in analysis.covariates:
        if covariate.text:
            cells = set(cohort.texts(cohort.column_of(covariate.name)).values()) - {""}
            spellings[covariate.name] = {canonical(cell): cell for cell in sorted(cells)}
    return spellings


def _paper(analysis: Analysis) -> PaperExhibits:
    assert analysis.paper
    sex = analysis.cohort.config.columns.get("sex")
    return PaperExhibits(
        numbers=analysis.paper.numbers,
        methods=[method for method in analysis.methods if method in analysis.paper.methods],
        sweeps=list(analysis.sweeps),
        directed=explaining.directed_methods(analysis),
        networks={method: list(networks_of(analysis, method)) for method in analysis.methods},
        age=analysis.ages,
        sex=analysis.cohort.texts(sex) if sex else {},
    )


class ExhibitJobs:
    """An analysis's figures and tables."""

    def __init__(self, study: Study, name: str, contrasts: list[ContrastJobs]) -> None:
        self.study = study
        self.analysis = analysis = study.analyses[name]
        self.cohort = contrasts[0].cohort
        self.covariates = self.cohort.covariates(analysis.covariates)
        self.adjusted_for = self.cohort.covariates(analysis.adjusted_for)
        self.reported = Reported(
            analysis=name,
            cohort=analysis.config.cohort,
            targets=analysis.targets,
            labels=analysis.labels(),
            methods={
                method: method_facts(
                    analysis.entries[method], analysis.grids[method], analysis.target_kinds
                )
                for method in analysis.methods
            },
            features={method: read[0].path for method, read in contrasts[0].features.items()},
            covariates=self.covariates[0].path if self.covariates else None,
            spellings=_spellings(analysis),
            adjust=analysis.adjustment,
            adjusted_for=self.adjusted_for[0].path if self.adjusted_for else None,
            filter_folder=analysis.filter_folder,
            atlas=analysis.cohort.config.atlas,
            simulated=analysis.cohort.simulated,
            cv=analysis.cv,
            top_n=study.config.figures.top_n,
            scores=analysis.scores,
        )
        self.results = {jobs.contrast: self._results(jobs) for jobs in contrasts}
        self.jobs = []
        for jobs in contrasts:
            declared = self._declared(jobs)
            self.jobs += self._jobs(DRAW_TABLES, DRAW_FIGURES, jobs.wildcards, declared)
        if analysis.paper:
            everything = [product for read in self.results.values() for product in read]
            declared = [(analysis.paper.overview, everything)]
            self.jobs += self._jobs(OVERVIEW_TABLES, OVERVIEW_FIGURES, {"analysis": name}, declared)

    def _declared(self, jobs: ContrastJobs) -> Declared:
        """A contrast's exhibits."""
        read, paper = self.results[jobs.contrast], self.analysis.paper
        declared = [(PERFORMANCE, read), (PEOPLE, read), (VALIDITY, read), (SETTINGS, read)]
        declared += explaining.exhibits(jobs, read)
        if jobs.audits:
            declared.append((AUDIT, products(jobs.audits)))
        if paper and paper.of_contrast:  # only its figures wait for the sweeps
            declared.append((replace(paper.of_contrast, tables=None), products(jobs.sweeps)))
            declared.append((replace(paper.of_contrast, figures=None), []))
        return declared

    def _results(self, jobs: ContrastJobs) -> list[Product]:
        """All that `Results` may open of a contrast."""
        read = products([jobs.folds, jobs.metrics, *jobs.gathered.values(), self.cohort.subjects])
        for method, entry in jobs.entries.items():
            if self.analysis.paper or "views" in entry.reads:  # the methods text names auto's views
                read += jobs.features[method]
        if self.analysis.paper:
            for method in self.analysis.methods:
                read += products(jobs.networks[method])
                read += products([self._unsmoothed(job) for job in jobs.networks[method]])
            read += products(explaining.direction_jobs(jobs)) + self.adjusted_for
        return read + self.covariates

    def _unsmoothed(self, job: Job) -> Job:
        """Groups are compared in the network with the same group penalty and no smoothing."""
        network = job.settings
        assert isinstance(network, Network)
        if not network.smooth:
            return job
        wildcards = job.wildcards | {"network": network_name({"group": network.group})}
        return self.cohort.once(
            replace(job, wildcards=wildcards, settings=replace(network, smooth=0))
        )

    def _jobs(
        self, tables: Step, figures: Step, wildcards: dict[str, str], declared: Declared
    ) -> list[Job]:
        analysis, contrast = self.analysis, wildcards.get("contrast")
        paper = _paper(analysis) if analysis.paper else None
        look = look_of(self.study, self.cohort, distinct_styles(analysis))
        tabulated = [(each.topic, each.tables, read) for each, read in declared if each.tables]
        drawn = [(each.topic, each.figures, read) for each, read in declared if each.figures]
        jobs = []
        for step, makers in ((tables, tabulated), (figures, drawn)):
            common = self.reported, contrast, paper, [(topic, code) for topic, code, _ in makers]
            settings = Figures(*common, look) if step is figures else Tables(*common)
            read = {product.path: product for _, _, read in makers for product in read}
            reads, loads = {"results": list(read.values())}, [code for _, code, _ in makers]
            sources = analysis.cohort.atlas_files
            jobs.append(Job(step, wildcards, settings, reads, sources, loads, self.cohort.cost))
        return jobs


def quality_job(study: Study, jobs: CohortJobs) -> Job:
    cohort = jobs.cohort
    shows_worst = cohort.has_scans and not cohort.source.preprocessing
    settings = Quality(
        jobs.name,
        look_of(study, jobs, {}),
        cohort.spectrum,
        cohort.config.atlas,
        cohort.has_scans,
        shows_worst,
        cohort.config.exclude.min_alignment if shows_worst else None,
    )
    reads = {"subjects": jobs.subjects.products(), "series": jobs.screen.products("series")}
    reads["maps"] = jobs.maps
    reads["runs"] = jobs.runs if shows_worst else []
    return Job(QUALITY, {"cohort": jobs.name}, settings, reads, cohort.atlas_files, cost=jobs.cost)
