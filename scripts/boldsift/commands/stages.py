"""A run's progress by stage: bars on a terminal, and elsewhere a line as each stage ends."""

import re
import time
from collections import Counter
from datetime import timedelta
from typing import TextIO

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

# A stage is a module of planning/jobs/. Those that are not named here go by the module's name.
TITLES = {"cohort": "Features", "page": "Reporting"}


def _stage_by_step() -> dict[str, str]:
    from boldsift.planning.plan import STAGES

    names = {stage: stage.__name__.rpartition(".")[2] for stage in STAGES}
    return {
        step.name: TITLES.get(name, name.capitalize())
        for stage, name in names.items()
        for step in stage.STEPS
    }


class Stages:
    def __init__(self, screen: TextIO, alone: bool) -> None:
        """Unless it is `alone` on the screen, it leaves notes to Snakemake and draws no bars."""
        self._alone = alone
        self.failures = 0
        self._screen = screen
        self._began = time.monotonic()
        self._stage_of: dict[str, str] = {}
        self._planned: Counter[str] = Counter()
        self._done: Counter[str] = Counter()
        self._live = Live(
            console=Console(file=screen),
            get_renderable=self._table,
            refresh_per_second=2,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._has_bars = alone and self._live.console.is_interactive

    def _elapsed(self) -> timedelta:
        return timedelta(seconds=round(time.monotonic() - self._began))

    def _table(self) -> Table:
        table = Table.grid(padding=(0, 2))
        for stage, planned in self._planned.items():
            done = self._done[stage]
            bar = ProgressBar(
                planned, done, width=36, complete_style="blue", finished_style="green"
            )
            table.add_row(stage, bar, f"{done}/{planned}")
        failed = f"  [red]{self.failures} failed; the other jobs go on" if self.failures else ""
        table.add_row("Time", f"{self._elapsed()}{failed}")
        return table

    def tell(self, notes: list[str]) -> None:
        if self._alone and notes:
            print(*notes, sep="\n", file=self._screen, flush=True)

    def start(self, jobs_by_rule: dict[str, int]) -> None:
        for step, stage in _stage_by_step().items():
            for rule, count in jobs_by_rule.items():
                if re.fullmatch(rf"{step}(_\d+)?", rule):  # a bucket has a numbered rule to itself
                    self._stage_of[rule] = stage
                    self._planned[stage] += count
        if self._has_bars:
            self._live.start(refresh=True)
        else:
            print(f"Jobs to run: {self._planned.total()}", file=self._screen, flush=True)

    def finish_job(self, rule: str) -> None:
        if not (stage := self._stage_of.get(rule)):  # a target, such as `all`
            return
        self._done[stage] += 1
        if not self._has_bars and self._done[stage] == self._planned[stage]:
            count = f"{self._done.total()} of {self._planned.total()} jobs"
            print(f"{stage} done: {count}, {self._elapsed()}", file=self._screen, flush=True)

    def close(self) -> None:
        self._live.stop()
