rule simulate:
    """Invent one subject's fMRIPrep files."""
    input:
        stamp=stamp("simulate"),
    output:
        folder=directory(COHORT / "simulated" / "{unit,sub-[^/]+}"),
    log:
        LOGS / "simulate/{cohort}/{unit}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("simulate"),
        runtime=minutes("simulate"),
    script:
        "../scripts/steps/simulate.py"


rule truth:
    """Write down what was planted in a simulated cohort."""
    input:
        stamp=stamp("truth"),
    output:
        truth=COHORT / "simulated" / "truth.json",
        participants=COHORT / "simulated" / "participants.tsv",
    log:
        LOGS / "truth/{cohort}.log",
    localrule: True
    conda:
        "../envs/environment.yaml"
    script:
        "../scripts/steps/truth.py"


rule extract:
    """Read one subject's scans once: fALFF, region series and quality."""
    input:
        stamp=stamp("extract"),
        files=source_files,
    output:
        folder=directory(COHORT / "{unit,sub-[^/]+}"),
        runs=COHORT / "runs" / "{unit,sub-[^/]+}.npz",
    log:
        LOGS / "extract/{cohort}/{unit}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("extract"),
        runtime=minutes("extract"),
    script:
        "../scripts/steps/extract.py"


rule read_series:
    """Read a bucket of people's region series."""
    input:
        stamp=stamp("read_series"),
        files=source_files,
    output:
        runs=COHORT / "runs" / "{unit,bucket-[0-9]+}.npz",
    log:
        LOGS / "read_series/{cohort}/{unit}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("read_series"),
        runtime=minutes("read_series"),
    script:
        "../scripts/steps/read_series.py"


rule read_tables:
    """Read the views of a cohort of tables."""
    input:
        stamp=stamp("read_tables"),
        files=source_files,
    output:
        runs=COHORT / "runs" / "{unit,tables}.npz",
    log:
        LOGS / "read_tables/{cohort}/{unit}.log",
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("read_tables"),
        runtime=minutes("read_tables"),
    script:
        "../scripts/steps/read_tables.py"
