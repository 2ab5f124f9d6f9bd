"""Write tables as TSV and LaTeX, with an index that the page reads."""

import re
from pathlib import Path

from boldsift.storage import Record, write_json, write_tsv

LATEX_WORDS = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "±": r"$\pm$",
    "[": "{[}",
    "*": "{*}",
    "\n": " ",
}


def latex(text: object) -> str:
    special = "[" + re.escape("".join(LATEX_WORDS) + "&%$#_{}") + "]"
    return re.sub(special, lambda found: LATEX_WORDS.get(found[0], "\\" + found[0]), str(text))


class TableSet:
    def __init__(self, folder: Path, simulated: bool) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.simulated = simulated
        self.index: list[Record] = []

    def add(self, name: str, title: str, caption: str, rows: list[Record]) -> None:
        marked = (
            [row | {"Data": row.get("Data", "simulated")} for row in rows]
            if self.simulated
            else rows
        )
        write_tsv(self.folder / f"{name}.tsv", marked)
        header = list(dict.fromkeys(column for row in rows for column in row))
        cells = [[str(row.get(column, "")) for column in header] for row in rows]
        caption = ("Simulated data. " if self.simulated else "") + caption
        lines = [" & ".join(map(latex, row)) + r" \\" for row in [header, *cells]]
        source = [
            r"% Needs \usepackage{booktabs} and \usepackage[T1]{fontenc}.",
            r"\begin{table}",
            r"\centering\small",
            rf"\caption{{{latex(title)}. {latex(caption)}}}",
            rf"\begin{{tabular}}{{{'l' * len(header)}}}",
            *[r"\toprule", lines[0], r"\midrule", *lines[1:], r"\bottomrule"],
            r"\end{tabular}",
            r"\end{table}",
        ]
        (self.folder / f"{name}.tex").write_text("\n".join(source) + "\n", encoding="utf-8")
        self.index.append(
            {"name": name, "title": title, "caption": caption}
            | {"files": [f"{name}.tsv", f"{name}.tex"], "header": header, "rows": cells}
        )

    def close(self) -> None:
        write_json(self.folder / ".index.json", self.index)
