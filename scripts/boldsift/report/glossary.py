"""What the abbreviations stand for. The page spells each out beside the place where it appears."""

import re

from boldsift.report.exhibits import Exhibit
from boldsift.settings.reporting import Reported

_NETWORKS = {
    "PC": "Pearson correlation networks",
    "GCS": "group-constrained sparse networks",
    "SSN": "smoothing sparse networks",
}
_REDUCTIONS = {
    "P": "principal components",
    "L": "the lasso",
    "S": "a sparse autoencoder",
    "SS": "a stacked sparse autoencoder",
}
_METHODS = {
    "CPM": "connectome-based predictive modelling",
    "H-TS": "hierarchical structured sparse learning",
    "H-T": "hierarchical task grouping",
    "H-S": "hierarchical lasso",
    "MTFL": "multi-task feature learning",
    "N2EN": "non-negative elastic net",
    "SVM": "support vector machine",
    "CNC": "conventional network classification",
    "MTNC": "multi-threshold network classification",
    "FSGNC": "frequent-subgraph network classification",
} | {
    network + letters: f"{networks} with {reduction}"
    for network, networks in _NETWORKS.items()
    for letters, reduction in _REDUCTIONS.items()
}
TERMS = {
    "AUC": "area under the ROC curve; 0.5 is guessing and 1 is perfect",
    "ROC": "receiver operating characteristic, or sensitivity against false alarms",
    "PPV": "positive predictive value",
    "NPV": "negative predictive value",
    "r": "the correlation of predicted with observed values; 1 is perfect",
    "R²": "the share of variance explained; 0 is as good as the training set's mean",
    "MAE": "mean absolute error",
    "SD": "standard deviation",
    "FD": "framewise displacement, a measure of head motion",
    "SNR": "signal-to-noise ratio",
    "TR": "repetition time",
    "T1w": "T1-weighted anatomical scan",
    "MNI": "the Montreal Neurological Institute's standard space",
    "AAL": "the Automated Anatomical Labeling atlas",
    "fALFF": "fractional amplitude of low-frequency fluctuations",
    "KDA": "kernel discriminant analysis",
    "PCA": "principal component analysis",
    "SAE": "sparse autoencoder",
    "SSAE": "stacked sparse autoencoder",
    "FDR": "false discovery rate",
    # In the tables of published results.
    "SZ": "people with schizophrenia",
    "HC": "healthy controls",
    "ALFF": "amplitude of low-frequency fluctuations",
    "ReHo": "regional homogeneity",
    "VMHC": "voxel-mirrored homotopic connectivity",
    "ITG": "inferior temporal gyrus",
    "DNN": "deep neural network",
    "R-LDA": "regularised linear discriminant analysis",
    "V-ELM": "voting extreme learning machines",
    **_NETWORKS,
    **_METHODS,
}
_TERM = re.compile(rf"(?<![\w'-])({'|'.join(map(re.escape, TERMS))})s?(?![\w²-])")


def terms_in(text: str) -> dict[str, str]:
    """In the order in which they first appear."""
    return {term: TERMS[term] for term in _TERM.findall(text)}


def terms_of(exhibit: Exhibit) -> dict[str, str]:
    texts = [exhibit.title, exhibit.caption, exhibit.words, *exhibit.header]
    return terms_in(" ".join(texts + [cell for row in exhibit.rows for cell in row]))


def method_meanings(reported: Reported) -> dict[str, str]:
    """By label: what it stands for, or else what the method is made of."""
    return {
        label: TERMS.get(label, reported.methods[name].meaning)
        for name, label in reported.labels.items()
    }
