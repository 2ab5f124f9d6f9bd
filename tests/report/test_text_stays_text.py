import warnings

from boldsift.commands.run_study import _table
from boldsift.report.figures import FigureSet, legend_above, legend_label
from boldsift.report.latex import escaped
from boldsift.report.words import value_text
from boldsift.settings.reporting import Look
from boldsift.storage import read_tsv, write_tsv


def test_a_formula_is_written_as_text_and_read_back_as_typed(tmp_path):
    rows = [{"group": name, "score": -1.5} for name in ("=1+1", "@x", "'quoted", 'a\t"b"', "-")]
    write_tsv(tmp_path / "a.tsv", rows)
    assert (tmp_path / "a.tsv").read_text().splitlines()[1] == "'=1+1\t-1.5"
    assert read_tsv(tmp_path / "a.tsv", ["score"]) == rows


def test_latex_commands_are_disarmed():
    assert escaped(r"\input{a_b} 5% & $") == r"\textbackslash{}input\{a\_b\} 5\% \& \$"
    assert escaped("a--b !`") == r"a-{}-b !\textasciigrave{}"


def test_names_in_other_alphabets_are_drawn_as_typed(tmp_path):
    names = ["contrôle", "Ελέγχου", "Больные", "Việt", "_first", "$x^$"]
    figures = FigureSet(tmp_path, Look(["pdf", "png"], 50, 7.2, False, {}))
    figure = figures.new(1)
    axes = figure.subplots()
    for name in names:
        axes.plot([0, 1], label=legend_label(name))
    legend_above(figure)
    axes.set_title(" ".join(names), weight="bold")
    with warnings.catch_warnings(action="error"):  # as of a missing glyph
        figures.add("names", "", "", figure)
    assert [text.get_text().strip() for text in figure.legends[0].texts] == names


def test_python_gets_names_that_look_like_numbers_as_text(tmp_path):
    row = {"id": "008", "same_person_as": "007", "network": "1", "volumes": 100}
    write_tsv(tmp_path / "a.tsv", [row])
    assert _table([({}, tmp_path / "a.tsv")]).to_dict("records") == [row]


def test_a_setting_of_none_is_not_shown_as_nan():
    assert list(map(value_text, [float("nan"), None, 2.0])) == ["None", "None", "2"]
