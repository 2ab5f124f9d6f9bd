#!/bin/sh
# A job's state for Snakemake, which hands over all that bsub printed: "Job <12> is submitted ...".
job=$(printf '%s\n' "$1" | sed 's/[^<]*<\([0-9]*\)>.*/\1/')
case $(bjobs -noheader -o stat "$job" 2>&1) in
    DONE*) echo success ;;
    EXIT* | ZOMBI*) echo failed ;;
    # LSF has forgotten it, and Snakemake decides: a job that failed has left no receipt.
    *"is not found"*) echo success ;;
    *) echo running ;; # also while the server does not answer
esac
