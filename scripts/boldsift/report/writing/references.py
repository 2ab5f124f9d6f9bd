"""The works that the methods text may cite. One is listed if the text names it."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from boldsift.storage import read_tsv

OTHERS = "others"  # BibTeX's word for further authors


@dataclass(frozen=True)
class Reference:
    cited_as: str  # it ends with the year
    authors: str  # with semicolons between them
    title: str
    journal: str
    volume: str
    pages: str
    doi: str

    @property
    def year(self) -> str:
        return self.cited_as[-4:]

    @property
    def text(self) -> str:
        authors = self.authors.replace(f"; {OTHERS}", " et al.")
        place = ", ".join(filter(None, [f"{self.journal} {self.volume}".strip(), self.pages]))
        link = f" https://doi.org/{self.doi}" if self.doi else ""
        return f"{authors} ({self.year}). {self.title}. {place}.{link}"

    @property
    def bibtex(self) -> str:
        surname = unicodedata.normalize("NFKD", self.authors.partition(",")[0].lower())
        fields = {
            "author": self.authors.replace(";", " and"),
            "title": f"{{{self.title}}}",  # the braces keep its capitals
            "journal": self.journal,
            "year": self.year,
            "volume": self.volume,
            "pages": self.pages.replace("-", "--"),
            "doi": self.doi,
        }
        lines = [f"  {name} = {{{value}}}," for name, value in fields.items() if value]
        return "\n".join([f"@article{{{re.sub('[^a-z]', '', surname)}{self.year},", *lines, "}\n"])


def known_references() -> list[Reference]:
    return [Reference(**row) for row in read_tsv(Path(__file__).parent / "references.tsv")]


def cited_in(text: str) -> list[Reference]:
    return [reference for reference in known_references() if reference.cited_as in text]
