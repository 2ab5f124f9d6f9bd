"""A cohort's part of the page: its quality figures, and who and what was used."""

import pandas as pd

from boldsift.layout import CohortFiles, Layout
from boldsift.report.exhibits import Exhibit, read_exhibits
from boldsift.report.results import read_table
from boldsift.report.sections import Part, Section, as_exhibit
from boldsift.settings.reporting import CohortFacts
from boldsift.signals.screening_notes import screening_notes
from boldsift.storage import read_tsv

QUALITY_COLUMNS = {
    "volumes": "Volumes",
    "mean_fd": "Mean FD (mm)",
    "max_translation": "Translation (mm)",
    "max_rotation": "Rotation (°)",
    "tsnr": "Temporal SNR",
    "coverage": "Coverage",
    "alignment": "Alignment",
}


def cohort_notes(files: CohortFiles) -> list[str]:
    """What screening did."""
    used = set(read_table(files.subjects).query("included")["id"])
    return screening_notes(
        {row["id"]: row for row in read_tsv(files.subjects) if row["id"] in used}
    )


def _people_tables(people: pd.DataFrame) -> list[Exhibit]:
    names, left_out = {"id": "Id", "group": "Group"}, people[~people["included"]]
    measures = {key: title for key, title in QUALITY_COLUMNS.items() if key in people}
    return [
        as_exhibit(
            "Left out", "These people are in no analysis.", left_out, names | {"reason": "Reason"}
        ),
        as_exhibit(
            "Motion and quality" if measures else "Everyone",
            "Everyone in the cohort, with those who were left out first.",
            people.sort_values("included", kind="stable"),
            names | {"included": "Used"} | measures,
        ),
    ]


def cohort_section(layout: Layout, facts: CohortFacts) -> Section:
    files = layout.cohort(facts.name)
    people, regions = read_table(files.subjects), read_table(files.regions)
    used = people[people["included"]]
    sizes = used.groupby("group").size()
    groups = ", ".join(f"{group}: {size}" for group, size in sizes.items())
    in_groups = f" ({groups})" if groups else ""
    sentences = [f"Of {len(people)} people, {len(used)} are used{in_groups}."]
    tables = _people_tables(people)
    if not regions.empty:
        main = regions[regions["part"].isna()] if "part" in regions else regions
        sentences.append(f"{main['included'].sum()} regions have a signal in everyone.")
        removed, columns = regions[~regions["included"]], {"region": "Region", "reason": "Reason"}
        tables.append(
            as_exhibit(
                "Regions and columns removed", "They are removed for everyone.", removed, columns
            )
        )
    sentences.append(
        "Regions, and the mask that scans share, are chosen from the whole cohort without labels."
    )
    parts = [
        Part("Figures", read_exhibits(files.figures)),
        Part("Preprocessing", read_exhibits(files.overlays) if facts.preprocessing else []),
        Part("People and regions", [table for table in tables if table.rows]),
    ]
    return Section(
        id=layout.link(files.folder),
        group="Data quality",
        title=facts.name,
        simulated=facts.simulated,
        parts=[part for part in parts if part.exhibits],
        paragraphs=[" ".join(sentences), *facts.notes, *cohort_notes(files)],
        files=[files.subjects, files.regions],
    )
