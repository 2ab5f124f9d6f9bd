"""index.html: one page that needs no other file."""

import base64
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import jinja2

from boldsift import __version__
from boldsift.report import brain_view, summary
from boldsift.report.methods_text import describe
from boldsift.report.results import NUMBERS, Results, with_interval
from boldsift.signals.screening import tr_disagreements
from boldsift.storage import Record, read_json, read_tsv

QUALITY_COLUMNS = {
    "volumes": "Volumes",
    "mean_fd": "Mean FD (mm)",
    "max_translation": "Translation (mm)",
    "max_rotation": "Rotation (°)",
    "tsnr": "Temporal SNR",
    "coverage": "Coverage",
}


def _paper_order(exhibit: Record) -> tuple[bool, int]:
    """Our own exhibits, then the paper's by number."""
    number = re.match(r"(?:fig|table)(\d+)", exhibit["name"])
    return bool(number), int(number[1]) if number else 0


def _exhibits(
    output: Path, folder: Path, kinds: Sequence[str] = ("tables", "figures")
) -> list[Record]:
    exhibits = []
    for kind in kinds:
        for exhibit in read_json(folder / kind / ".index.json"):
            link = (folder / kind).relative_to(output).as_posix()
            exhibit["links"] = {
                name.removeprefix(exhibit["name"])[1:]: quote(f"{link}/{name}")
                for name in exhibit["files"]
            }
            if kind == "figures":
                preview = folder / kind / f".{exhibit['name']}.webp"
                exhibit["image"] = base64.b64encode(preview.read_bytes()).decode()
            exhibits.append(exhibit)
    return sorted(exhibits, key=_paper_order)


def _contrast(output: Path, results: Results) -> Record:
    method, row = next(iter(results.metrics.items()))
    others = {name: own for name, own in results.metrics.items() if name != method}
    beaten = [name for name, own in others.items() if own["mcnemar_p_holm"] < 0.05]
    return {
        "results": results,
        "folder": quote(results.folder.relative_to(output).as_posix()),
        "sizes": Counter(results.groups.values()),
        "label": results.labels[method],
        "accuracy": with_interval(row, "balanced_accuracy"),
        "auc": with_interval(row, "auc"),
        "chance": summary.against_chance(results),
        "confounds": summary.confounds(results),
        "others": len(others),
        "worse": [results.labels[m] for m in beaten if others[m]["accuracy"] < row["accuracy"]],
        "better": [results.labels[m] for m in beaten if others[m]["accuracy"] > row["accuracy"]],
        "exhibits": _exhibits(output, results.folder),
        "view": brain_view.view_of(results),
        "best": max(others, key=lambda name: others[name]["auc"], default=None),
    }


def _analysis(output: Path, settings: Record, study: Record) -> Record:
    folder, contrasts = (
        output / "analyses" / settings["analysis"],
        Results.of_analysis(output, settings),
    )
    facts = next(cohort for cohort in study["cohorts"] if cohort["name"] == settings["cohort"])
    text, references = describe(contrasts[0], study["config"]["cohorts"][settings["cohort"]], facts)
    return settings | {
        "contrasts": [_contrast(output, each) for each in contrasts],
        "exhibits": _exhibits(output, folder) if settings["paper"] else [],
        "text": text,
        "references": references,
    }


def _cohort(output: Path, settings: Record) -> Record:
    folder = output / "cohorts" / settings["name"]
    people = read_tsv(folder / "subjects.tsv")
    used = [person for person in people if person["included"] == "true"]
    columns = {key: title for key, title in QUALITY_COLUMNS.items() if key in used[0]}
    regions = read_tsv(folder / "regions.tsv")

    def rounded(cell: str) -> str:
        return cell if cell == "n/a" or cell.isdigit() else f"{float(cell):.3g}"

    return settings | {
        "exhibits": _exhibits(output, folder, ["figures"]),
        "notes": settings["notes"] + tr_disagreements({person["id"]: person for person in used}),
        "groups": Counter(person["group"] for person in used),
        "excluded": [[p["id"], p["group"], p["reason"]] for p in people if p["included"] != "true"],
        "header": ["Id", "Group", *columns.values()],
        "rows": [[p["id"], p["group"], *(rounded(p[key]) for key in columns)] for p in used],
        "regions": sum(row["included"] == "true" for row in regions),
        "removed": [[row["region"], row["reason"]] for row in regions if row["included"] != "true"],
    }


def _predictions(output: Path, settings: Record) -> Record:
    folder = output / "predictions" / settings["name"]
    rows, metrics = read_tsv(folder / "predictions.tsv", ["score"]), folder / "metrics.tsv"
    return settings | {
        "rows": [[p["id"], p["group"], p["predicted"], f"{p['score']:.3g}"] for p in rows],
        "trained": sum(row["in_training"] == "true" for row in rows),
        "unscored": sum(p["included"] != "true" for p in read_tsv(folder / "subjects.tsv")),
        "metrics": read_tsv(metrics, NUMBERS[:-3])[0] if metrics.exists() else None,
    }


def render(output: Path, settings: Record) -> str:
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
        version=__version__,
        predictions=[_predictions(output, own) for own in settings["predictions"]],
        cohorts=[_cohort(output, cohort) for cohort in settings["cohorts"]],
        analyses=[_analysis(output, analysis, settings) for analysis in settings["analyses"]],
    )
