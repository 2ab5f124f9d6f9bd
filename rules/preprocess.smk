rule preprocess_subject:
    """Take one subject's raw scans to MNI space."""
    input:
        inputs("preprocess_subject"),
    output:
        **outputs("preprocess_subject"),
    log:
        log("preprocess_subject"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("preprocess_subject"),
        runtime=minutes("preprocess_subject"),
    params:
        order=order("preprocess_subject"),
    shell:
        RUN_JOB


rule overlays:
    """Draw each preprocessed run's alignment and motion, worst first."""
    input:
        inputs("overlays"),
    output:
        **exhibits("overlays", "Quality", "{cohort}"),
    log:
        log("overlays"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("overlays"),
        runtime=minutes("overlays"),
    params:
        order=order("overlays"),
        captions=Captions(),
    shell:
        RUN_JOB
