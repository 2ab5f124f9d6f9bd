"""The jobs that screen a cohort and compute its features. None is told a label."""

from dataclasses import replace

from boldsift.planning import resources
from boldsift.planning.job import COHORT, Job, Product, Step, products
from boldsift.planning.jobs.reading import EXTRACT, READ_MAPS, reading_jobs
from boldsift.settings.cohort import Listed, Screening
from boldsift.settings.features import Covariate, Features
from boldsift.settings.reading import atlas_part
from boldsift.study import covariates
from boldsift.study.analysis import Analysis
from boldsift.study.features import FILES, builder, provider
from boldsift.study.study import Study

SCREEN = Step(
    "cohort",
    "{cohort}",
    {
        "series": COHORT.series,
        "other_parts": COHORT.other_parts,
        "regions": COHORT.regions,
        "summary": COHORT.summary,
    },
)
SUBJECTS = Step("subjects", "{cohort}", {"table": COHORT.subjects})
BUILD_FEATURES = Step(
    "build_features", "{cohort}/{band}{kind}", {"features": COHORT.features("{kind}", "{band}")}
)
FALFF_TABLE = Step("falff_table", "{cohort}", {"table": COHORT.falff_table})
STEPS = [SCREEN, SUBJECTS, BUILD_FEATURES, FALFF_TABLE]


class CohortJobs:
    def __init__(self, study: Study, name: str) -> None:
        self.name = name
        self.cohort = cohort = study.cohorts[name]
        self.cost = resources.of_cohort(cohort)
        self.reading = reading_jobs(study, name)
        self.runs = products(self.reading, "runs")
        self.maps = products([job for job in self.reading if job.step is EXTRACT], "subject")
        self.users_maps = [x for job in self.reading if job.step is READ_MAPS for x in job.sources]
        self.screening = Screening(
            name,
            cohort.config.exclude.limits,
            cohort.mean_fd,
            cohort.sites,
            cohort.equal_lengths,
            find_revisits="person" not in cohort.config.columns and not cohort.simulated,
        )
        self.listed = [Listed(person.id, person.group, person.reason) for person in cohort.people]
        wildcards = {"cohort": name}
        self.screen = Job(SCREEN, wildcards, self.screening, {"runs": self.runs}, cost=self.cost)
        self.summary = self.screen.products("summary")
        self.subjects = Job(SUBJECTS, wildcards, self.listed, {"summary": self.summary})
        self.built: dict[str, Job] = {}  # the features that have been asked for

    def once(self, job: Job) -> Job:
        """Many methods ask for the same features."""
        return self.built.setdefault(job.name, job)

    def feature_settings(
        self, kind: str, bandpass: list[float] | None, atlas: str | None = None
    ) -> Features:
        """`atlas` names one of the cohort's `atlases`, if not the first."""
        cohort = self.cohort
        provides = provider(kind, cohort.found)
        other_atlas = cohort.config.other_atlases.get(atlas or "")
        part = atlas_part(atlas) if atlas and other_atlas else cohort.part(provides)
        settings = Features(self.name, builder(kind, provides) or "", part=part)
        if FILES[kind].band_passed:
            settings = replace(settings, bandpass=bandpass)
        if FILES[kind].in_tasks:
            settings = replace(
                settings,
                provides=provides,
                atlas=other_atlas or cohort.config.atlas,
                spectrum=cohort.spectrum if provides == cohort.provides else None,
                views=cohort.views(provides),
            )
        return settings

    def files_read_by(self, settings: Features) -> list[str]:
        """The user's files that a builder opens."""
        atlas_files = self.cohort.atlas_files if settings.atlas else []
        return atlas_files + (self.users_maps if settings.provides == "maps" else [])

    def _build(self, kind: str, band: str, settings: Features) -> Job:
        reads = {"series": self.screen.products("other_parts" if settings.part else "series")}
        if settings.provides == "voxels":
            reads["maps"] = self.maps
        wildcards = {"cohort": self.name, "band": band, "kind": kind}
        return self.once(
            Job(
                BUILD_FEATURES,
                wildcards,
                settings,
                reads,
                self.files_read_by(settings),
                [settings.builder],
                self.cost,
            )
        )

    def features(self, kind: str, analysis: Analysis, atlas: str | None = None) -> list[Product]:
        band = analysis.filter_folder if FILES[kind].band_passed else ""
        settings = self.feature_settings(kind, analysis.bandpass, atlas)
        on_other_atlas = atlas in self.cohort.config.other_atlases
        name = f"{kind}_{settings.part}" if on_other_atlas else kind
        features = self._build(name, band, settings).products()
        if name == "falff" and not self.cohort.has_scans:
            reads = {"features": features}
            self.once(Job(FALFF_TABLE, {"cohort": self.name}, None, reads, cost=self.cost))
        return features

    def covariates(self, columns: list[Covariate]) -> list[Product]:
        if not columns:
            return []
        settings = replace(self.feature_settings("covariates", None), covariates=columns)
        return self._build(covariates.file_name(columns), "", settings).products()
