rule build_features:
    """Compute one kind of features for a cohort. No label is read."""
    input:
        stamp=stamp("build_features"),
        series=rules.cohort.output.series,
    output:
        features=FEATURES,
    log:
        LOGS / "build_features/{cohort}/{band}{kind}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("build_features"),
        runtime=minutes("build_features"),
    script:
        "../scripts/steps/build_features.py"


rule networks:
    """Fit a whole cohort's networks for one pair of penalties. No label is read."""
    input:
        stamp=stamp("networks"),
        correlations=COHORT / "features" / "{band}correlations.npz",
    output:
        networks=COHORT / "networks" / "{band}{network}.npz",
        features=COHORT / "features" / "{band}clustering" / "{network}.npz",
    log:
        LOGS / "networks/{cohort}/{band}{network}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("networks"),
        runtime=minutes("networks"),
    script:
        "../scripts/steps/networks.py"
