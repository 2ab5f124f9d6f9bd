"""Writes the fonts beside it: DejaVu Sans, cut down to Latin, Greek and common signs.

Embedding the whole font in a PDF takes longer than drawing the figure, because of its tables of
ligatures and accents. Figures fall back on the whole font for any other character.
"""

import shutil
from pathlib import Path

import matplotlib
from fontTools import subset

CHARACTERS = "20-7E,A0-17F,391-3C9,2010-2026,2070-2089,2190-2193,2212,2264-2265"

if __name__ == "__main__":
    here, whole = Path(__file__).parent, Path(matplotlib.get_data_path(), "fonts", "ttf")
    shutil.copy(whole / "LICENSE_DEJAVU", here)
    for weight in ("", "-Bold"):
        options = subset.Options(legacy_kern=True, hinting=False, glyph_names=True)
        options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "FFTM"]
        font = subset.load_font(whole / f"DejaVuSans{weight}.ttf", options)
        subsetter = subset.Subsetter(options)
        subsetter.populate(unicodes=subset.parse_unicodes(CHARACTERS))
        subsetter.subset(font)
        for record in font["name"].names:
            if record.nameID in (1, 2, 3, 4, 6):  # its family and style, and the names made of them
                renamed = record.toUnicode().replace("DejaVu", "Boldsift")
                record.string = renamed.replace("Book", "Regular")
        font.save(here / f"BoldsiftSans{weight}.ttf")
