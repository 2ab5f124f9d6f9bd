from boldsift.report.latex import escaped
from boldsift.storage import read_tsv, write_tsv


def test_a_formula_is_written_as_text_and_read_back_as_typed(tmp_path):
    rows = [{"group": name, "score": -1.5} for name in ("=1+1", "@x", "'quoted", 'a\t"b"', "-")]
    write_tsv(tmp_path / "a.tsv", rows)
    assert (tmp_path / "a.tsv").read_text().splitlines()[1] == "'=1+1\t-1.5"
    assert read_tsv(tmp_path / "a.tsv", ["score"]) == rows


def test_latex_commands_are_disarmed():
    assert escaped(r"\input{a_b} 5% & $") == r"\textbackslash{}input\{a\_b\} 5\% \& \$"
