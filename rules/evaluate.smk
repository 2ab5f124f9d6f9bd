rule folds:
    """Split a contrast's people into the folds that all its methods share."""
    input:
        stamp=stamp("folds"),
        summary=cohort_summary,
    output:
        folds=CONTRAST / "folds.npz",
        table=CONTRAST / "folds.tsv",
    log:
        LOGS / "folds/{analysis}/{contrast}.log",
    localrule: True
    conda:
        "../envs/environment.yaml"
    script:
        "../scripts/steps/folds.py"


rule tune:
    """Score every candidate on a block of the distinct inner training sets."""
    input:
        stamp=stamp("tune"),
        features=tuning_features,
        folds=rules.folds.output.folds,
    output:
        tuning=METHOD / "tuning" / "block-{block}.npz",
    log:
        LOGS / "tune/{analysis}/{contrast}/{method}/{block}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("tune"),
        runtime=minutes("tune"),
    script:
        "../scripts/steps/tune.py"


rule select_features:
    """Choose the best candidate and select features, for a block of outer folds."""
    input:
        stamp=stamp("select_features"),
        features=method_features,
        folds=rules.folds.output.folds,
        tuning=all_blocks(rules.tune.output.tuning, inner=True),
    output:
        selections=METHOD / "selections" / "block-{block}.npz",
    log:
        LOGS / "select_features/{analysis}/{contrast}/{method}/{block}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("select_features"),
        runtime=minutes("select_features"),
    script:
        "../scripts/steps/select_features.py"


rule train:
    """Train the classifier and score the held-out people, for a block of outer folds."""
    input:
        stamp=stamp("train"),
        features=method_features,
        folds=rules.folds.output.folds,
        selections=rules.select_features.output.selections,
    output:
        votes=METHOD / "votes" / "block-{block}.npz",
    log:
        LOGS / "train/{analysis}/{contrast}/{method}/{block}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("train"),
        runtime=minutes("train"),
    script:
        "../scripts/steps/train.py"


rule gather:
    """Turn a method's blocks into tables, and save the model that was fitted on everyone."""
    input:
        stamp=stamp("gather"),
        features=method_features,
        folds=rules.folds.output.folds,
        selections=all_blocks(rules.select_features.output.selections),
        votes=all_blocks(rules.train.output.votes),
        summary=cohort_summary,
        networks=method_networks,
    output:
        predictions=METHOD / "predictions.tsv",
        selections=METHOD / "selections.tsv",
        tuning=METHOD / "tuning.tsv",
        votes=METHOD / "votes.tsv",
        features=METHOD / "features.tsv",
        model=METHOD / "model.zip",
    log:
        LOGS / "gather/{analysis}/{contrast}/{method}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("gather"),
        runtime=minutes("gather"),
    script:
        "../scripts/steps/gather.py"


rule metrics:
    """Measure every method, and test each against the first."""
    input:
        stamp=stamp("metrics"),
        folds=rules.folds.output.folds,
        predictions=all_methods(rules.gather.output.predictions),
        permutations=all_permutations,
    output:
        predictions=CONTRAST / "predictions.tsv",
        metrics=CONTRAST / "metrics.tsv",
        by_repeat=CONTRAST / "metrics_by_repeat.tsv",
        by_site=CONTRAST / "metrics_by_site.tsv",
        permutations=CONTRAST / "permutations.tsv",
    log:
        LOGS / "metrics/{analysis}/{contrast}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("metrics"),
        runtime=minutes("metrics"),
    script:
        "../scripts/steps/metrics.py"


rule sweep:
    """Score a whole grid on five plain folds, for the figures that sweep a parameter."""
    input:
        stamp=stamp("sweep"),
        features=method_features,
        summary=cohort_summary,
    output:
        table=METHOD / "sweep.tsv",
    log:
        LOGS / "sweep/{analysis}/{contrast}/{method}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("sweep"),
        runtime=minutes("sweep"),
    script:
        "../scripts/steps/sweep.py"
