"""What `paper:` stands for: methods, folds, parameter sweeps and what draws its exhibits."""

from dataclasses import dataclass, field

from boldsift.settings.fitting import CrossValidation, Grid
from boldsift.settings.recipes import Value
from boldsift.settings.reporting import Exhibits, Topic
from boldsift.study.methods import METHODS


@dataclass(frozen=True)
class Paper:
    methods: list[str]  # those that a cohort's source cannot feed are passed over
    cv: CrossValidation
    most_people: int  # above this, the paper's folds would take hours, and ten folds stand in
    overview: Exhibits  # their functions take the results of all the contrasts
    of_contrast: Exhibits | None
    numbers: dict[str, str]  # its exhibits by name, in its order; ours among them have no number
    # By model: the values that replace those of its grid.
    sweeps: dict[str, dict[str, list[Value]]] = field(default_factory=dict)

    def sweeps_of(self, grids: dict[str, Grid]) -> dict[str, Grid]:
        """For those of an analysis's methods that the paper sweeps."""
        return {
            method: [(name, self.sweeps[model].get(name, values)) for name, values in grid]
            for method, grid in grids.items()
            if method in self.methods and (model := method.partition("-")[2]) in self.sweeps
        }


def _methods(*features: str) -> list[str]:
    return [name for name, entry in METHODS.items() if entry.features in features]


def _exhibits(paper: str, function: str) -> Exhibits:
    package = f"boldsift.report.{paper}"
    return Exhibits(Topic.PAPER, f"{package}.figures:{function}", f"{package}.tables:{function}")


N2EN_MODELS = ["n2en", "svm", "cnc", "mtnc", "fsgnc"]
N2EN_MODELS += ["ttest", "lasso", "tikhonov", "laplacian", "sparsity"]
SWEPT_THRESHOLDS: list[Value] = [0, 0.1, 0.2, 0.3, 0.4, 0.5]
SWEPT_SPARSITIES: list[Value] = [0.98, 0.9, 0.75, 0.5, 0.3, 0.25, 0.2]
PAPERS = {
    "hts": Paper(
        _methods("falff", "maps", "tables"),
        CrossValidation("loo", "loo"),
        60,
        _exhibits("hts", "overview"),
        _exhibits("hts", "draw"),
        {
            "fig1_workflow": "Fig. 1",
            "table1_demographics": "Table 1",
            "fig2_bands": "Fig. 2",
            "fig3_ensemble": "Fig. 3",
            "votes": "",
            "fig4_roc": "Fig. 4",
            "table2_performance": "Table 2",
            "table3_regions": "Table 3",
            "fig5_biomarkers": "Fig. 5",
            "fig6_scores": "Fig. 6",
            "fig7_levels": "Fig. 7",
            "table4_published": "Table 4",
            "fig8_penalties": "Fig. 8",
        },
        sweeps={model: {"levels": list(range(1, 11))} for model in ("hts", "ht")},
    ),
    "n2en": Paper(
        [f"edges-{model}" for model in N2EN_MODELS],
        CrossValidation("loo", 5),
        100,
        _exhibits("n2en", "overview"),
        _exhibits("n2en", "draw"),
        {
            "fig1_workflow": "Fig. 1",
            "table1_demographics": "Table 1",
            "fig2_norms": "Fig. 2",
            "table2_performance": "Table 2",
            "fig3_thresholds": "Fig. 3",
            "table3_published": "Table 3",
            "fig4_selectors": "Fig. 4",
            "fig5_matrix": "Fig. 5a",
            "fig5_edges": "Fig. 5b",
            "table4_connections": "Table 4",
            "table5_topology": "Table 5",
        },
        sweeps={
            model: {"threshold": SWEPT_THRESHOLDS, "sparsity": SWEPT_SPARSITIES}
            for model in N2EN_MODELS
            if model not in ("svm", "mtnc")
        },
    ),
    "ssn": Paper(
        _methods("networks")[::-1],
        CrossValidation("loo", 5),
        150,
        _exhibits("ssn", "overview"),
        None,
        {
            "fig1_workflow": "Fig. 1",
            "demographics": "",
            "fig2_roc": "Fig. 2",
            "table1_performance": "Table 1",
            "fig3_matrices": "Fig. 3",
            "densities": "",
            "fig4_connectomes": "Fig. 4a",
            "fig4_differences": "Fig. 4b",
            "fig4_regions": "",
        },
    ),
}
