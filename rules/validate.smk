rule audit:
    """Show what the usual shortcuts would have scored, on true and on shuffled labels."""
    input:
        inputs("audit"),
    output:
        **outputs("audit"),
    log:
        log("audit"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("audit"),
        runtime=minutes("audit"),
    params:
        order=order("audit"),
    shell:
        RUN_JOB


rule permute:
    """Run the whole nested procedure on a block of label permutations."""
    input:
        inputs("permute"),
    output:
        **outputs("permute"),
    log:
        log("permute"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("permute"),
        runtime=minutes("permute"),
    params:
        order=order("permute"),
    shell:
        RUN_JOB


rule predict:
    """Score a cohort with a saved model."""
    input:
        inputs("predict"),
    output:
        **outputs("predict"),
    log:
        log("predict"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("predict"),
        runtime=minutes("predict"),
    params:
        order=order("predict"),
    shell:
        RUN_JOB
