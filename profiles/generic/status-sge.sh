#!/bin/sh
# A job's state for Snakemake.
case $(qstat -j "$1" 2>&1) in
    *"error reason"*) echo failed ;;
    # It has left the queue, and Snakemake decides: a job that failed has left no receipt.
    *"Following jobs do not exist"*) echo success ;;
    *) echo running ;; # also while the server does not answer
esac
