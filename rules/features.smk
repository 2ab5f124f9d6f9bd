rule build_features:
    """Compute one kind of features for a cohort. No label is read."""
    input:
        stamp=stamp("build_features"),
        series=rules.cohort.output.series,
    output:
        features=COHORT / "features" / "{kind}.npz",
    log:
        LOGS / "build_features/{cohort}/{kind}.log",
    conda:
        "../envs/environment.yaml"
    script:
        "../scripts/steps/build_features.py"
