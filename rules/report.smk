rule directions:
    """Weigh the edges in both of N2EN's directions."""
    input:
        inputs("directions"),
    output:
        **outputs("directions"),
    log:
        log("directions"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("directions"),
        runtime=minutes("directions"),
    params:
        order=order("directions"),
    shell:
        RUN_JOB


rule draw_figures:
    """Draw a contrast's figures from its saved results."""
    input:
        inputs("draw_figures"),
    output:
        **exhibits("draw_figures", "{analysis}", "{contrast}"),
    log:
        log("draw_figures"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("draw_figures"),
        runtime=minutes("draw_figures"),
    params:
        order=order("draw_figures"),
        captions=Captions(),
    shell:
        RUN_JOB


rule draw_tables:
    """Write a contrast's tables from its saved results."""
    input:
        inputs("draw_tables"),
    output:
        **exhibits("draw_tables", "{analysis}", "{contrast}", ["tsv"]),
    log:
        log("draw_tables"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("draw_tables"),
        runtime=minutes("draw_tables"),
    params:
        order=order("draw_tables"),
        captions=Captions(),
    shell:
        RUN_JOB


rule overview_figures:
    """Draw the figures that span an analysis's contrasts."""
    input:
        inputs("overview_figures"),
    output:
        **exhibits("overview_figures", "{analysis}", "Overview"),
    log:
        log("overview_figures"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("overview_figures"),
        runtime=minutes("overview_figures"),
    params:
        order=order("overview_figures"),
        captions=Captions(),
    shell:
        RUN_JOB


rule overview_tables:
    """Write the tables that span an analysis's contrasts."""
    input:
        inputs("overview_tables"),
    output:
        **exhibits("overview_tables", "{analysis}", "Overview", ["tsv"]),
    log:
        log("overview_tables"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("overview_tables"),
        runtime=minutes("overview_tables"),
    params:
        order=order("overview_tables"),
        captions=Captions(),
    shell:
        RUN_JOB


rule quality:
    """Draw a cohort's motion, coverage, alignment and spectra."""
    input:
        inputs("quality"),
    output:
        **exhibits("quality", "Quality", "{cohort}"),
    log:
        log("quality"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("quality"),
        runtime=minutes("quality"),
    params:
        order=order("quality"),
        captions=Captions(),
    shell:
        RUN_JOB


rule page:
    """Assemble the report."""
    input:
        inputs("page"),
    output:
        **outputs("page"),
    log:
        log("page"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("page"),
        runtime=minutes("page"),
    params:
        order=order("page"),
    shell:
        RUN_JOB
