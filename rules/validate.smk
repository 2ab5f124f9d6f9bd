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


rule learning_curve:
    """Train the first method on parts of each training set."""
    input:
        inputs("learning_curve"),
    output:
        **outputs("learning_curve"),
    log:
        log("learning_curve"),
    conda:
        "../envs/environment.yaml"
    resources:
        mem_mb=memory("learning_curve"),
        runtime=minutes("learning_curve"),
    params:
        order=order("learning_curve"),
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
