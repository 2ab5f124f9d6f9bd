rule folds:
    """Split a contrast's people into the folds that all its methods share."""
    input:
        inputs("folds"),
    output:
        **outputs("folds"),
    log:
        log("folds"),
    localrule: True
    conda:
        "../envs/environment.yaml"
    params:
        order=order("folds"),
    shell:
        RUN_JOB


rule tune:
    """Score every candidate on a block of the distinct inner training sets."""
    input:
        inputs("tune"),
    output:
        **outputs("tune"),
    log:
        log("tune"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("tune"),
        runtime=minutes("tune"),
    params:
        order=order("tune"),
    shell:
        RUN_JOB


rule select_features:
    """Choose the best candidate and select features, for a block of outer folds."""
    input:
        inputs("select_features"),
    output:
        **outputs("select_features"),
    log:
        log("select_features"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("select_features"),
        runtime=minutes("select_features"),
    params:
        order=order("select_features"),
    shell:
        RUN_JOB


rule train:
    """Train the classifier and score the held-out people, for a block of outer folds."""
    input:
        inputs("train"),
    output:
        **outputs("train"),
    log:
        log("train"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("train"),
        runtime=minutes("train"),
    params:
        order=order("train"),
    shell:
        RUN_JOB


rule gather:
    """Turn a method's blocks into tables, and save the model that was fitted on everyone."""
    input:
        inputs("gather"),
    output:
        **outputs("gather"),
    log:
        log("gather"),
    wildcard_constraints:
        method=methods_of("gather"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("gather"),
        runtime=minutes("gather"),
    params:
        order=order("gather"),
    shell:
        RUN_JOB


rule gather_tables:
    """The same without a model, for a pipeline with imported parts."""
    input:
        inputs("gather_tables"),
    output:
        **outputs("gather_tables"),
    log:
        log("gather_tables"),
    wildcard_constraints:
        method=methods_of("gather_tables"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("gather_tables"),
        runtime=minutes("gather_tables"),
    params:
        order=order("gather_tables"),
    shell:
        RUN_JOB


rule metrics:
    """Measure every method, and test each against the first."""
    input:
        inputs("metrics"),
    output:
        **outputs("metrics"),
    log:
        log("metrics"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("metrics"),
        runtime=minutes("metrics"),
    params:
        order=order("metrics"),
    shell:
        RUN_JOB


rule sweep:
    """Score a whole grid on five plain folds, for the figures that sweep a parameter."""
    input:
        inputs("sweep"),
    output:
        **outputs("sweep"),
    log:
        log("sweep"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("sweep"),
        runtime=minutes("sweep"),
    params:
        order=order("sweep"),
    shell:
        RUN_JOB
