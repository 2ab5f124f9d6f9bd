"""Each target's result in plain words. The page and the terminal both show these."""

import math
import textwrap
from dataclasses import dataclass
from enum import StrEnum

import pandas as pd

from boldsift.evaluation.targets import Target
from boldsift.report.estimates import Estimate

WIDTH = 80  # of a terminal
BESIDE_THE_HEADLINE = ("balanced_accuracy", "r2", "mae")  # those that a target has


class Tone(StrEnum):
    GOOD = "good"
    WARNING = "warning"
    NEUTRAL = "neutral"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Finding:
    question: str
    sentences: list[str]  # the terminal shows only the first
    verdict: str = ""  # a word or two, where the question has such an answer
    tone: Tone = Tone.UNKNOWN

    @property
    def detail(self) -> str:
        return " ".join(self.sentences)


@dataclass(frozen=True)
class Answer:
    section: str  # the id of its part of the page
    title: str
    simulated: bool
    method: str
    lead: str
    numbers: dict[str, Estimate]  # by name; the first is the headline
    chance: float  # the headline's value for guessing
    findings: list[Finding]

    @property
    def verdicts(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict]

    @property
    def words(self) -> str:
        return " ".join([self.lead, *self.numbers, *(each.detail for each in self.findings)])

    @property
    def on_gauge(self) -> list[int]:
        """The headline and its interval, in percent of a scale whose middle is guessing."""
        headline = next(iter(self.numbers.values()))
        values = [headline.value, headline.low, headline.high]
        if any(map(math.isnan, values)):
            return []
        return [round(50 + 50 * (value - self.chance) / (1 - self.chance)) for value in values]

    @property
    def text(self) -> str:
        """The gist."""
        numbers = "; ".join(f"{name} {estimate.text}" for name, estimate in self.numbers.items())
        lines = [self.lead, numbers]
        lines += [f"{each.question} {each.verdict}. {each.sentences[0]}" for each in self.verdicts]
        title = self.title + (" (simulated data)" if self.simulated else "")
        return "\n".join([title, *(for_terminal(line, "  ") for line in lines if line)])


def main_numbers(target: Target, metrics: pd.Series) -> dict[str, Estimate]:
    names = [target.headline, *(name for name in BESIDE_THE_HEADLINE if name in target.measures)]
    return {target.measures[name]: Estimate.of(metrics, name) for name in names}


def for_terminal(line: str, indent: str = "") -> str:
    return textwrap.fill(
        line, WIDTH, initial_indent=indent, subsequent_indent=indent + "  ", break_on_hyphens=False
    )
