rule networks:
    """Fit a whole cohort's networks for one pair of penalties. No label is read."""
    input:
        inputs("networks"),
    output:
        **outputs("networks"),
    log:
        log("networks"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("networks"),
        runtime=minutes("networks"),
    params:
        order=order("networks"),
    shell:
        RUN_JOB


rule fold_networks:
    """Fit a sparse network on each outer training set, and join its people. No label is read."""
    input:
        inputs("fold_networks"),
    output:
        **outputs("fold_networks"),
    log:
        log("fold_networks"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("fold_networks"),
        runtime=minutes("fold_networks"),
    params:
        order=order("fold_networks"),
    shell:
        RUN_JOB


rule measure_networks:
    """Measure each person's own network. No label is read."""
    input:
        inputs("measure_networks"),
    output:
        **outputs("measure_networks"),
    log:
        log("measure_networks"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("measure_networks"),
        runtime=minutes("measure_networks"),
    params:
        order=order("measure_networks"),
    shell:
        RUN_JOB
