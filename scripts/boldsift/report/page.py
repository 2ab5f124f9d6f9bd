"""index.html, one page that needs no other file, and its gist as text."""

from pathlib import Path

import jinja2
from markupsafe import Markup

from boldsift.errors import listing
from boldsift.layout import Layout
from boldsift.report.answers import Answer, for_terminal
from boldsift.report.brain_view import shared, viewer
from boldsift.report.cohort_section import cohort_notes, cohort_section
from boldsift.report.downloads import Downloads, as_base64, as_tsv, files_of
from boldsift.report.exhibits import Exhibit, read_exhibits
from boldsift.report.glossary import method_meanings, terms_in, terms_of
from boldsift.report.results import Results
from boldsift.report.saved_model_section import saved_model_answer, saved_model_section
from boldsift.report.sections import Part, Section, naming_column
from boldsift.report.summary import answer_for
from boldsift.report.writing import tripod
from boldsift.report.writing.methods_text import describe
from boldsift.settings.reporting import AnalysisFacts, Page, Topic
from boldsift.storage import read_json


def _by_topic(exhibits: list[Exhibit], viewer: Markup) -> list[Part]:
    """The viewer goes with what the methods used."""
    parts = []
    for topic in Topic:
        part = Part(
            topic,
            [exhibit for exhibit in exhibits if exhibit.topic is topic],
            viewer if topic is Topic.EXPLANATION else Markup(),
        )
        if part.exhibits or part.viewer:
            parts.append(part)
    return parts


def _target_section(results: Results, answer: Answer) -> Section:
    files, reported = results.files, results.settings
    return Section(
        id=answer.section,
        group=reported.analysis,
        title=results.title,
        simulated=reported.simulated,
        parts=_by_topic(read_exhibits(files.tables, files.figures), viewer(files.tables)),
        paragraphs=[f"{answer.lead} Cohort: {reported.cohort}."],
        files=[files.metrics, files.predictions, files.folds_table],
        key=method_meanings(reported),
    )


def _overview_section(targets: list[Results], facts: AnalysisFacts, page: Page) -> Section:
    """What spans an analysis's targets."""
    layout, reported = targets[0].layout, facts.reported
    files = layout.analysis(reported.analysis)
    exhibits = read_exhibits(files.tables, files.figures) if facts.paper else []
    cohort, versions = page.cohorts[reported.cohort], read_json(layout.provenance)["versions"]
    text = describe(targets, facts, cohort, versions)
    checklist = tripod.checklist(targets, cohort, text)
    offered = {
        files.folder / "methods.txt": text.plain,
        files.folder / "references.bib": text.bibtex,
    }
    return Section(
        id=layout.link(files.folder),
        group=reported.analysis,
        title="Overview and methods" if exhibits else "Methods",
        simulated=reported.simulated,
        parts=[
            *_by_topic(exhibits, Markup()),
            Part("Methods text", methods=text, texts=offered),
            Part(
                "Checklist", [checklist], texts={files.folder / "tripod_ai.tsv": as_tsv(checklist)}
            ),
        ],
    )


def _offered(sections: list[Section], provenance: Path) -> dict[Path, bytes]:
    paths = [provenance]
    texts: dict[Path, str] = {}
    for section in sections:
        paths += section.files
        for part in section.parts:
            paths += [path for exhibit in part.exhibits for path in files_of(exhibit)]
            texts |= part.texts
    contents = {path: path.read_bytes() for path in paths}
    return contents | {path: text.encode() for path, text in texts.items()}


class Report:
    def __init__(self, layout: Layout, settings: Page) -> None:
        self.layout, self.settings = layout, settings
        self.of_targets: list[Answer] = []
        self.sections: list[Section] = []
        for facts in settings.analyses:
            targets = Results.of_analysis(layout, facts.reported)
            for results in targets:
                self.of_targets.append(answer := answer_for(results, facts))
                self.sections.append(_target_section(results, answer))
            self.sections.append(_overview_section(targets, facts, settings))
        self.answers = self.of_targets + [
            saved_model_answer(layout, facts) for facts in settings.predictions
        ]
        self.sections += [saved_model_section(layout, facts) for facts in settings.predictions]
        self.sections += [cohort_section(layout, facts) for facts in settings.cohorts.values()]

    def text(self) -> str:
        """For the terminal."""
        blocks = [answer.text for answer in self.answers]
        for name in self.settings.cohorts:
            blocks += [
                for_terminal(f"Cohort {name}: {note}")
                for note in cohort_notes(self.layout.cohort(name))
            ]
        terms = terms_in(" ".join(blocks))
        if terms:
            blocks.append(
                for_terminal(" ".join(f"{term}: {meaning}." for term, meaning in terms.items()))
            )
        return "".join(f"{block}\n\n" for block in blocks).removesuffix("\n")

    def html(self) -> str:
        """provenance.json must be written first, since the page holds it."""
        template, style, script = (
            (Path(__file__).parent / name).read_text(encoding="utf-8")
            for name in ("page.html", "page.css", "page.js")
        )
        environment = jinja2.Environment(
            autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        subjects = [answer.title for answer in self.answers] or list(self.settings.cohorts)
        return environment.from_string(template).render(
            title=f"boldsift: {listing(subjects, 1)}",
            style=Markup(style),
            script=Markup(script),
            viewers_shared=shared(),
            overview=self.of_targets,
            answers=self.answers,
            sections=self.sections,
            files=Downloads(self.layout, _offered(self.sections, self.layout.provenance)),
            files_of=files_of,
            naming_column=naming_column,
            as_base64=as_base64,
            terms_in=terms_in,
            terms_of=terms_of,
            version=self.settings.version,
            provenance=self.layout.provenance,
        )
