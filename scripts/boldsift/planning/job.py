"""A step is a rule of the workflow. A job is a step with all that it is to read and be told."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec

from boldsift.layout import Layout
from boldsift.running.code import PACKAGE, code_digest, module_file
from boldsift.running.orders import digest

# The steps' outputs are patterns below the output folder.
ANY = Layout(Path())
COHORT = ANY.cohort("{cohort}")
ANALYSIS = ANY.analysis("{analysis}")
CONTRAST = ANALYSIS.contrast("{contrast}")
METHOD = CONTRAST.method("{method}")
WILDCARDS = {
    "cohort": "[^/]+",
    "subject": "sub-[^/]+",
    "bucket": "bucket-[0-9]+",
    "band": "(band-[^/]+/)?",
    "kind": "[^/]+",
    "network": "[^/]+",
    "analysis": "[^/]+",
    "contrast": "[^/]+",
    "method": "[^/]+",
    "name": "[^/]+",
    "block": "[0-9]+",
}


@dataclass(frozen=True)
class Step:
    name: str  # of its rule, and of its module in steps/
    wildcards: str  # as a path
    files: dict[str, Path] = field(default_factory=dict)  # by role
    folders: dict[str, Path] = field(default_factory=dict)
    runs_like: str = ""  # another step, whose module it shares

    @property
    def job_name(self) -> str:
        return f"{self.name}/{self.wildcards}".rstrip("/")

    @property
    def module(self) -> str:
        return str(PACKAGE / "steps" / f"{self.runs_like or self.name}.py")


@dataclass(frozen=True)
class Cost:
    """Above what any job needs. It sizes requests to a cluster, and never changes a result."""

    megabytes: float = 0
    seconds: float = 0


@dataclass(frozen=True)
class Product:
    job: "Job"
    path: str


@dataclass(frozen=True, eq=False, repr=False)
class Job:
    step: Step
    wildcards: dict[str, str]
    settings: object
    reads: dict[str, list[Product]] = field(default_factory=dict)  # by role
    sources: list[str] = field(default_factory=list)  # the user's files that it reads
    loads: list[str] = field(default_factory=list)  # code that its settings name, as module:name
    cost: Cost = Cost()
    more_folders: dict[str, Path] = field(default_factory=dict)  # outputs that no pattern gives
    follows: list["Job"] = field(default_factory=list)  # jobs of which it reads only the receipt

    @cached_property
    def name(self) -> str:
        return self.step.job_name.format(**self.wildcards)

    @cached_property
    def outputs(self) -> dict[str, str]:
        patterns = self.step.files | self.step.folders | self.more_folders
        return {role: str(path).format(**self.wildcards) for role, path in patterns.items()}

    def products(self, *roles: str) -> list[Product]:
        """Those of the named roles, or else all."""
        return [Product(self, self.outputs[role]) for role in roles or self.outputs]

    @cached_property
    def inputs(self) -> dict[str, list[str]]:
        return {role: [product.path for product in read] for role, read in self.reads.items()}

    @cached_property
    def upstream(self) -> dict[str, "Job"]:
        makers = [product.job for read in self.reads.values() for product in read]
        return {job.name: job for job in makers + self.follows}

    @cached_property
    def code_files(self) -> tuple[str, ...]:
        modules = {module_file(name.partition(":")[0]) for name in self.loads}
        return self.step.module, *sorted(str(module) for module in modules if module)

    @cached_property
    def encoded_settings(self) -> str:
        return msgspec.json.encode(self.settings).decode()

    @cached_property
    def recipe(self) -> str:
        """All that decides the outputs, but for the content of the user's files."""
        earlier = [job.recipe for job in self.upstream.values()]
        code = code_digest(self.code_files)
        return digest(self.encoded_settings, code, self.inputs, earlier, self.sources, self.outputs)


def products(jobs: list[Job], *roles: str) -> list[Product]:
    return [product for job in jobs for product in job.products(*roles)]


def with_upstream(jobs: list[Job]) -> dict[str, Job]:
    """These jobs and all that they need, by name, each after those that it reads."""
    found: dict[str, Job] = {}

    def visit(job: Job) -> None:
        if job.name not in found:
            for earlier in job.upstream.values():
                visit(earlier)
            found[job.name] = job
        assert found[job.name].recipe == job.recipe, f"two different jobs are named {job.name}"

    for job in jobs:
        visit(job)
    return found
