#!/bin/sh
# A job's state for Snakemake. PBS Pro needs -x for finished jobs, where Torque's -x means XML.
record=$(qstat -f "$1" 2>&1)
case $record in
    *"Job has finished"*) record=$(qstat -f -x "$1" 2>&1) ;;
esac
case $record in
    *[Ee]"xit_status = 0"*) echo success ;;
    *[Ee]"xit_status = "* | *"job_state = "[CF]*) echo failed ;;
    # Without a history, Snakemake decides: a job that failed has left no receipt.
    *"Unknown Job Id"*) echo success ;;
    *) echo running ;; # also while the server does not answer
esac
