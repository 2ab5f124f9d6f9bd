rule audit:
    """Show what the usual shortcuts would have scored, on true and on shuffled labels."""
    input:
        stamp=stamp("audit"),
        features=audit_features,
        summary=cohort_summary,
    output:
        table=CONTRAST / "audit.tsv",
    log:
        LOGS / "audit/{analysis}/{contrast}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("audit"),
        runtime=minutes("audit"),
    script:
        "../scripts/steps/audit.py"


rule permute:
    """Run the whole nested procedure on a block of label permutations."""
    input:
        stamp=stamp("permute"),
        features=method_features,
        folds=rules.folds.output.folds,
        summary=cohort_summary,
    output:
        table=PERMUTATIONS,
    log:
        LOGS / "permute/{analysis}/{contrast}/{method}/{block}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("permute"),
        runtime=minutes("permute"),
    script:
        "../scripts/steps/permute.py"


rule predict:
    """Score a cohort with a saved model."""
    input:
        stamp=stamp("predict"),
        model=saved_model,
        runs=predicted_runs,
    output:
        folder=directory(plan.output / "predictions" / "{name}"),
    log:
        LOGS / "predict/{name}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("predict"),
        runtime=minutes("predict"),
    script:
        "../scripts/steps/predict.py"
