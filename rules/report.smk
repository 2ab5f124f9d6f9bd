rule draw_figures:
    """Draw a contrast's figures from its saved results."""
    input:
        stamp=stamp("draw_figures"),
        results=rules.metrics.output,
        methods=all_methods(rules.gather.output),
        sweeps=all_sweeps,
        audit=any_audit,
    output:
        folder=exhibits(CONTRAST / "figures", "{analysis}", "{contrast}"),
    log:
        LOGS / "draw_figures/{analysis}/{contrast}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("draw_figures"),
        runtime=minutes("draw_figures"),
    params:
        captions=Captions(),
    script:
        "../scripts/steps/draw_figures.py"


rule draw_tables:
    """Write a contrast's tables from its saved results."""
    input:
        stamp=stamp("draw_tables"),
        results=rules.metrics.output,
        methods=all_methods(rules.gather.output),
        covariates=covariate_features,
    output:
        folder=exhibits(CONTRAST / "tables", "{analysis}", "{contrast}", ["tsv"]),
    log:
        LOGS / "draw_tables/{analysis}/{contrast}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("draw_tables"),
        runtime=minutes("draw_tables"),
    params:
        captions=Captions(),
    script:
        "../scripts/steps/draw_tables.py"


rule overview_figures:
    """Draw the figures that span an analysis's contrasts."""
    input:
        stamp=stamp("draw_figures"),
        results=all_contrasts,
    output:
        folder=exhibits(ANALYSIS / "figures", "{analysis}", "Overview"),
    log:
        LOGS / "overview_figures/{analysis}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("draw_figures"),
        runtime=minutes("draw_figures"),
    params:
        captions=Captions(),
    script:
        "../scripts/steps/draw_figures.py"


rule overview_tables:
    """Write the tables that span an analysis's contrasts."""
    input:
        stamp=stamp("draw_tables"),
        results=all_contrasts,
    output:
        folder=exhibits(ANALYSIS / "tables", "{analysis}", "Overview", ["tsv"]),
    log:
        LOGS / "overview_tables/{analysis}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("draw_tables"),
        runtime=minutes("draw_tables"),
    params:
        captions=Captions(),
    script:
        "../scripts/steps/draw_tables.py"


rule quality:
    """Draw a cohort's motion, coverage, alignment and spectra."""
    input:
        stamp=stamp("quality"),
        subjects=rules.subjects.output,
        series=rules.cohort.output.series,
    output:
        folder=exhibits(COHORT / "figures", "Quality", "{cohort}"),
    log:
        LOGS / "quality/{cohort}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("quality"),
        runtime=minutes("quality"),
    params:
        captions=Captions(),
    script:
        "../scripts/steps/quality.py"


rule page:
    """Assemble the report."""
    input:
        stamp=stamp("page"),
        subjects=expand(rules.subjects.output + rules.cohort.output, cohort=plan.cohorts),
        truth=expand(rules.truth.output, cohort=plan.simulated_cohorts()),
        exhibits=all_exhibits(),
        predictions=expand(rules.predict.output, name=plan.predictions),
    output:
        page=plan.output / "index.html",
        provenance=plan.output / "provenance.json",
    log:
        LOGS / "page.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("page"),
        runtime=minutes("page"),
    script:
        "../scripts/steps/page.py"
