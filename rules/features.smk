rule build_features:
    """Compute one kind of features for a cohort. No label is read."""
    input:
        inputs("build_features"),
    output:
        **outputs("build_features"),
    log:
        log("build_features"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("build_features"),
        runtime=minutes("build_features"),
    params:
        order=order("build_features"),
    shell:
        RUN_JOB


rule falff_table:
    """Write region fALFF as a table."""
    input:
        inputs("falff_table"),
    output:
        **outputs("falff_table"),
    log:
        log("falff_table"),
    localrule: True
    conda:
        "../envs/environment.yaml"
    params:
        order=order("falff_table"),
    shell:
        RUN_JOB
