"""Where every result lies. No other module builds a path under the output folder.

With Snakemake's wildcards for names, as in `cohort("{cohort}")`, these are the rules' patterns.
"""

from pathlib import Path


class _Exhibits:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.figures = folder / "figures"
        self.tables = folder / "tables"


class CohortFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.simulated = folder / "simulated"
        self.preprocessed = folder / "preprocessed"
        self.overlays = self.preprocessed / "figures"
        self.series = folder / "series.npz"
        self.other_parts = folder / "other_parts.npz"
        self.summary = folder / "cohort.json"
        self.regions = folder / "regions.tsv"
        self.subjects = folder / "subjects.tsv"
        self.falff_table = folder / "features" / "falff.tsv"
        self.figures = folder / "figures"

    def subject(self, name: str) -> Path:
        return self.folder / name

    def runs(self, unit: str) -> Path:
        return self.folder / "runs" / f"{unit}.npz"

    # `band` is empty, or the subfolder of an analysis's own band-pass, with its slash.
    def features(self, kind: str, band: str = "") -> Path:
        return self.folder / "features" / f"{band}{kind}.npz"

    def clustering(self, network: str, band: str) -> Path:
        return self.features(f"clustering/{network}", band)

    def networks(self, network: str, band: str) -> Path:
        return self.folder / "networks" / f"{band}{network}.npz"


class MethodFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.predictions = folder / "predictions.tsv"
        self.selections = folder / "selections.tsv"
        self.tuning = folder / "tuning.tsv"
        self.votes = folder / "votes.tsv"
        self.features = folder / "features.tsv"
        self.regions = folder / "regions.tsv"
        self.networks = folder / "networks.tsv"
        self.views = folder / "views.tsv"
        self.leading_values = folder / "leading_values.npz"
        self.directions = folder / "directions.tsv"
        self.sweep = folder / "sweep.tsv"
        self.model = folder / "model.zip"

    def block(self, stage: str, number: str, ending: str = "npz") -> Path:
        return self.folder / stage / f"block-{number}.{ending}"


class ContrastFiles(_Exhibits):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.folds = folder / "folds.npz"
        self.folds_table = folder / "folds.tsv"
        self.predictions = folder / "predictions.tsv"
        self.metrics = folder / "metrics.tsv"
        self.by_repeat = folder / "metrics_by_repeat.tsv"
        self.by_site = folder / "metrics_by_site.tsv"
        self.permutations = folder / "permutations.tsv"
        self.audit = folder / "audit.tsv"
        self.learning_curve = folder / "learning_curve.tsv"

    def fold_networks(self, network: str) -> Path:
        return self.folder / "fold_networks" / f"{network}.npz"

    def method(self, name: str) -> MethodFiles:
        return MethodFiles(self.folder / name)


class AnalysisFiles(_Exhibits):
    def contrast(self, name: str) -> ContrastFiles:
        return ContrastFiles(self.folder / name)


class PredictionFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.predictions = folder / "predictions.tsv"
        self.subjects = folder / "subjects.tsv"
        self.metrics = folder / "metrics.tsv"


class Layout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.page = root / "index.html"
        self.summary = root / "summary.txt"
        self.provenance = root / "provenance.json"

    def cohort(self, name: str) -> CohortFiles:
        return CohortFiles(self.root / "cohorts" / name)

    def analysis(self, name: str) -> AnalysisFiles:
        return AnalysisFiles(self.root / "analyses" / name)

    def prediction(self, name: str) -> PredictionFiles:
        return PredictionFiles(self.root / "predictions" / name)

    def link(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()


def receipt_file(job: str) -> str:
    """Below the output folder, as is the log."""
    return f".receipts/{job}.json"


def log_file(job: str) -> str:
    return f"logs/{job}.log"
