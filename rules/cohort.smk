rule cohort:
    """Keep the usable runs and regions. No label is read."""
    input:
        inputs("cohort"),
    output:
        **outputs("cohort"),
    log:
        log("cohort"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("cohort"),
        runtime=minutes("cohort"),
    params:
        order=order("cohort"),
    shell:
        RUN_JOB


rule subjects:
    """Account for everyone: used, or why not."""
    input:
        inputs("subjects"),
    output:
        **outputs("subjects"),
    log:
        log("subjects"),
    localrule: True
    conda:
        "../envs/environment.yaml"
    params:
        order=order("subjects"),
    shell:
        RUN_JOB
