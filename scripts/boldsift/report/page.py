"""index.html: one page that needs no other file."""

import base64
from collections import Counter
from pathlib import Path
from urllib.parse import quote

import jinja2

from boldsift import __version__
from boldsift.report.results import Results, with_interval
from boldsift.storage import Record, read_json, read_tsv

QUALITY_COLUMNS = {
    "volumes": "Volumes",
    "mean_fd": "Mean FD (mm)",
    "max_translation": "Translation (mm)",
    "max_rotation": "Rotation (°)",
    "tsnr": "Temporal SNR",
    "coverage": "Coverage",
}


def _exhibits(output: Path, folder: Path) -> list[Record]:
    exhibits = []
    for kind in ("tables", "figures"):
        for exhibit in read_json(output / folder / kind / ".index.json"):
            exhibit["links"] = {
                Path(name).suffix[1:].upper(): quote((folder / kind / name).as_posix())
                for name in exhibit["files"]
            }
            if kind == "figures":
                preview = output / folder / kind / f".{exhibit['name']}.webp"
                exhibit["image"] = base64.b64encode(preview.read_bytes()).decode()
            exhibits.append(exhibit)
    return exhibits


def _contrast(output: Path, settings: Record) -> Record:
    folder = Path("analyses", settings["analysis"], settings["contrast"])
    results = Results(output / folder, settings)
    method, row = next(iter(results.metrics.items()))
    positive = results.outcomes[method][0].positive
    return settings | {
        "results": results,
        "folder": quote(folder.as_posix()),
        "sizes": [positive.sum(), (~positive).sum()],
        "label": results.labels[method],
        "accuracy": with_interval(row, "balanced_accuracy"),
        "auc": with_interval(row, "auc"),
        "exhibits": _exhibits(output, folder),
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
        "groups": Counter(person["group"] for person in used),
        "excluded": [[p["id"], p["group"], p["reason"]] for p in people if p["included"] != "true"],
        "header": ["Id", "Group", *columns.values()],
        "rows": [[p["id"], p["group"], *(rounded(p[key]) for key in columns)] for p in used],
        "regions": len(regions),
        "removed": [[row["region"], row["reason"]] for row in regions if row["included"] != "true"],
    }


def render(output: Path, settings: Record) -> str:
    here = Path(__file__).parent
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page, style, script = (
        (here / name).read_text(encoding="utf-8") for name in ("page.html", "page.css", "page.js")
    )
    return environment.from_string(page).render(
        style=style,
        script=script,
        version=__version__,
        cohorts=[_cohort(output, cohort) for cohort in settings["cohorts"]],
        contrasts=[_contrast(output, contrast) for contrast in settings["contrasts"]],
    )
