"""index.html: one page that needs no other file."""

import base64
from collections import Counter
from pathlib import Path
from urllib.parse import quote

import jinja2

from boldsift.evaluation.folds import Folds
from boldsift.layout import Layout
from boldsift.report import brain_view, summary
from boldsift.report.added_value import added_value
from boldsift.report.exhibits import read_exhibits
from boldsift.report.methods_text import describe
from boldsift.report.results import NUMBERS, Results, with_interval
from boldsift.settings.reporting import AnalysisFacts, CohortFacts, Page, PredictionFacts
from boldsift.signals.screening_notes import length_notes, revisit_notes, screening_notes
from boldsift.storage import Record, read_tsv

QUALITY_COLUMNS = {
    "volumes": "Volumes",
    "mean_fd": "Mean FD (mm)",
    "max_translation": "Translation (mm)",
    "max_rotation": "Rotation (°)",
    "tsnr": "Temporal SNR",
    "coverage": "Coverage",
    "alignment": "Alignment",
}


def _exhibits(layout: Layout, *folders: Path) -> list[Record]:
    exhibits = []
    for exhibit in read_exhibits(*folders):
        shown: Record = {"title": exhibit.heading, "caption": exhibit.caption}
        shown["links"] = {
            name.removeprefix(exhibit.name)[1:]: quote(layout.link(exhibit.folder / name))
            for name in exhibit.files
        }
        if exhibit.preview:
            image = base64.b64encode(exhibit.preview.read_bytes()).decode()
            exhibits.append(shown | {"image": image, "width": exhibit.width})
        else:
            exhibits.append(shown | {"header": exhibit.header, "rows": exhibit.rows})
    return exhibits


def _sizes(results: Results) -> dict[str, str]:
    """Each group's size in words. One person may have several rows."""
    folds, sizes = Folds.load(results.files.folds), {}
    for group, members in zip(folds.groups, (folds.positive, ~folds.positive)):
        people, rows = len(set(folds.person[members])), members.sum()
        sizes[group] = f"{people} people" + (f" ({rows} scans)" if rows > people else "")
    return sizes


def _contrast(layout: Layout, results: Results, facts: AnalysisFacts) -> Record:
    method, row = next(iter(results.metrics.items()))
    people = {person["id"]: person for person in read_tsv(results.cohort.subjects)}
    people = {id_: person for id_, person in people.items() if id_ in results.groups}
    joined = [name for name, pipeline in facts.pipelines.items() if pipeline.joins_covariates]
    others = {name: own for name, own in results.metrics.items() if name != method}
    return {
        "results": results,
        "folder": quote(layout.link(results.files.folder)),
        "sizes": _sizes(results),
        "label": results.labels[method],
        "accuracy": with_interval(row, "balanced_accuracy"),
        "auc": with_interval(row, "auc"),
        "chance": summary.against_chance(results),
        "screening": length_notes(people) + revisit_notes(people),
        "confounds": summary.confounds(results),
        "added_value": added_value(results, joined, summary.COVARIATES),
        "others": len(others),
        "worse": [results.labels[name] for name in others if results.first_beats(name)],
        "better": [results.labels[name] for name in others if results.beats_first(name)],
        "exhibits": _exhibits(layout, results.files.tables, results.files.figures),
        "view": brain_view.view_of(results),
        "best": max(others, key=lambda name: others[name]["auc"], default=None),
    }


def _analysis(layout: Layout, facts: AnalysisFacts, page: Page) -> Record:
    reported = facts.reported
    files, contrasts = layout.analysis(reported.analysis), Results.of_analysis(layout, reported)
    cohort, people = (
        page.cohorts[reported.cohort],
        read_tsv(layout.cohort(reported.cohort).subjects),
    )
    text, references = describe(contrasts[0], facts, cohort, people, page.version)
    return (
        vars(reported)
        | vars(facts)
        | {
            "contrasts": [_contrast(layout, each, facts) for each in contrasts],
            "exhibits": _exhibits(layout, files.tables, files.figures) if facts.paper else [],
            "text": text,
            "references": references,
        }
    )


def _cohort(layout: Layout, facts: CohortFacts) -> Record:
    files = layout.cohort(facts.name)
    people = read_tsv(files.subjects)
    used = [person for person in people if person["included"] == "true"]
    columns = {key: title for key, title in QUALITY_COLUMNS.items() if key in used[0]}
    regions = read_tsv(files.regions)

    def rounded(cell: str) -> str:
        return cell if cell == "n/a" or cell.isdigit() else f"{float(cell):.3g}"

    return vars(facts) | {
        "exhibits": _exhibits(
            layout, files.figures, *([files.overlays] if facts.preprocessing else [])
        ),
        "notes": facts.notes + screening_notes({person["id"]: person for person in used}),
        "groups": Counter(person["group"] for person in used),
        "excluded": [[p["id"], p["group"], p["reason"]] for p in people if p["included"] != "true"],
        "header": ["Id", "Group", *columns.values()],
        "rows": [[p["id"], p["group"], *(rounded(p[key]) for key in columns)] for p in used],
        "regions": sum(
            row["included"] == "true" and row.get("part", "n/a") == "n/a" for row in regions
        ),
        "removed": [[row["region"], row["reason"]] for row in regions if row["included"] != "true"],
    }


def _predictions(layout: Layout, facts: PredictionFacts) -> Record:
    files = layout.prediction(facts.name)
    rows, metrics = read_tsv(files.predictions, ["score"]), files.metrics
    return vars(facts) | {
        "rows": [[p["id"], p["group"], p["predicted"], f"{p['score']:.3g}"] for p in rows],
        "trained": sum(row["in_training"] == "true" for row in rows),
        "unscored": sum(p["included"] != "true" for p in read_tsv(files.subjects)),
        "metrics": read_tsv(metrics, NUMBERS)[0] if metrics.exists() else None,
    }


def render(layout: Layout, settings: Page) -> str:
    here = Path(__file__).parent
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    names = ("page.html", "page.css", "page.js", "brain.js")
    page, style, *scripts = ((here / name).read_text(encoding="utf-8") for name in names)
    return environment.from_string(page).render(
        style=style,
        scripts=scripts,
        outline=brain_view.outline(),
        with_interval=with_interval,
        version=settings.version,
        predictions=[_predictions(layout, own) for own in settings.predictions],
        cohorts=[_cohort(layout, cohort) for cohort in settings.cohorts.values()],
        analyses=[_analysis(layout, analysis, settings) for analysis in settings.analyses],
    )
