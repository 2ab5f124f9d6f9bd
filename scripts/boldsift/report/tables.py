"""Write tables as TSV and LaTeX."""

from collections.abc import Mapping
from pathlib import Path

from boldsift.report.exhibits import SIMULATED, Exhibit, ExhibitSet
from boldsift.report.latex import latex_table
from boldsift.storage import Record, write_tsv


class TableSet(ExhibitSet):
    def __init__(
        self, folder: Path, simulated: bool, numbers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(folder, numbers)
        self.simulated = simulated

    def add(self, name: str, title: str, caption: str, rows: list[Record]) -> None:
        """Cells are shown as they are given, and the first column names the rows."""
        if not rows:
            return
        header = list(dict.fromkeys(column for row in rows for column in row))
        cells = [[str(row.get(column, "")) for column in header] for row in rows]
        if self.simulated:
            rows = [row | {"Data": row.get("Data", "simulated")} for row in rows]
            caption = SIMULATED + caption
        files = [f"{name}.tsv", f"{name}.tex"]
        write_tsv(self.folder / files[0], rows)
        (self.folder / files[1]).write_text(
            latex_table(title, caption, header, cells), encoding="utf-8"
        )
        self.enter(Exhibit(name, title, caption, files, header=header, rows=cells))
