rule cohort:
    """Keep the usable runs and regions. No label is read."""
    input:
        stamp=stamp("cohort"),
        runs=cohort_runs,
    output:
        series=COHORT / "series.npz",
        regions=COHORT / "regions.tsv",
        summary=COHORT / "cohort.json",
    log:
        LOGS / "cohort/{cohort}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("cohort"),
        runtime=minutes("cohort"),
    script:
        "../scripts/steps/cohort.py"


rule subjects:
    """Account for everyone: used, or why not."""
    input:
        stamp=stamp("subjects"),
        summary=rules.cohort.output.summary,
    output:
        table=COHORT / "subjects.tsv",
    log:
        LOGS / "subjects/{cohort}.log",
    localrule: True
    conda:
        "../envs/environment.yaml"
    script:
        "../scripts/steps/subjects.py"
