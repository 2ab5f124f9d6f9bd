"""The study as the rules see it: each job's stamp, and what it asks of a cluster."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from boldsift.errors import full_disk_explained
from boldsift.study import stamps
from boldsift.study.code import code_digest, module_file
from boldsift.study.settings import fitting, reading, reporting
from boldsift.study.study import Study

WILDCARDS = (
    "cohort",
    "unit",
    "band",
    "kind",
    "network",
    "analysis",
    "contrast",
    "method",
    "block",
    "name",
)


class Plan(Study):
    def __init__(self, config: Mapping[str, Any], steps: Path, writes_stamps: bool) -> None:
        super().__init__(config)
        self.problems.raise_any()
        self.steps = steps
        self.writes_stamps = writes_stamps
        self._finished: dict[str, bool] = {}

    def stamp(self, step: str, wildcards: Mapping[str, str]) -> tuple[str, bool]:
        """The path of a job's stamp, and whether the job has already finished with it."""
        names = [wildcards[name].rstrip("/") for name in WILDCARDS if wildcards.get(name)]
        path = str(self.output / ".stamps" / ("/".join([step, *names]) + ".json"))
        if self.writes_stamps and path not in self._finished:
            stage = next(own for own in (fitting, reporting, reading) if hasattr(own, step))
            settings = getattr(stage, step)(self, **wildcards)
            modules = [
                module_file(own[key].partition(":")[0])
                for own in [settings, *settings.get("methods", [])]
                for key in ("implementation", "builder")
                if key in own
            ]
            code = code_digest(frozenset(filter(None, [self.steps / f"{step}.py", *modules])))
            with full_disk_explained():
                self._finished[path] = stamps.refresh(Path(path), settings, code)
        return path, self._finished.get(path, False)
