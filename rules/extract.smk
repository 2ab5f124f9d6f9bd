rule simulate:
    """Invent one subject's fMRIPrep files."""
    input:
        inputs("simulate"),
    output:
        **outputs("simulate"),
    log:
        log("simulate"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("simulate"),
        runtime=minutes("simulate"),
    params:
        order=order("simulate"),
    shell:
        RUN_JOB


rule truth:
    """Write down what was planted in a simulated cohort."""
    input:
        inputs("truth"),
    output:
        **outputs("truth"),
    log:
        log("truth"),
    localrule: True
    conda:
        "../envs/environment.yaml"
    params:
        order=order("truth"),
    shell:
        RUN_JOB


rule extract:
    """Read one subject's scans once: fALFF, region series and quality."""
    input:
        inputs("extract"),
    output:
        **outputs("extract"),
    log:
        log("extract"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("extract"),
        runtime=minutes("extract"),
    params:
        order=order("extract"),
    shell:
        RUN_JOB


# A rule's outputs cannot depend on its wildcards, and each bucket writes other people's folders.
for number, bucket in enumerate(orders_of("read_series"), 1):

    rule:
        name:
            f"read_series_{number}"
        input:
            inputs(bucket),
        output:
            **outputs_of_bucket(bucket),
        log:
            log(bucket),
        group:
            "read"
        conda:
            "../envs/environment.yaml"
        resources:
            mem_mb=memory(bucket),
            runtime=minutes(bucket),
        params:
            order=order(bucket),
        shell:
            RUN_JOB


rule read_tables:
    """Read the views of a cohort of tables."""
    input:
        inputs("read_tables"),
    output:
        **outputs("read_tables"),
    log:
        log("read_tables"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("read_tables"),
        runtime=minutes("read_tables"),
    params:
        order=order("read_tables"),
    shell:
        RUN_JOB


rule read_matrices:
    """Read one bucket of people's connectivity matrices."""
    input:
        inputs("read_matrices"),
    output:
        **outputs("read_matrices"),
    log:
        log("read_matrices"),
    group:
        "read"
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("read_matrices"),
        runtime=minutes("read_matrices"),
    params:
        order=order("read_matrices"),
    shell:
        RUN_JOB


rule read_maps:
    """Read one bucket of people's maps, and check that they are in MNI space."""
    input:
        inputs("read_maps"),
    output:
        **outputs("read_maps"),
    log:
        log("read_maps"),
    group:
        "read"
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("read_maps"),
        runtime=minutes("read_maps"),
    params:
        order=order("read_maps"),
    shell:
        RUN_JOB
