# PBS, SGE or LSF: keep the submit, status and cancel lines of yours. docs/clusters.md has more.
executor: cluster-generic
jobs: 100

# PBS
cluster-generic-submit-cmd: "qsub -V -j oe -o .snakemake/log -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))"
cluster-generic-status-cmd: status-pbs.sh
cluster-generic-cancel-cmd: qdel
# SGE. Its h_vmem limits address space, of which a job reserves far more than it uses.
# cluster-generic-submit-cmd: "qsub -terse -V -S /bin/sh -cwd -j y -o .snakemake/log -pe smp {threads} -l mem_free=$(({resources.mem_mb} / {threads}))M -l h_rt=$(({resources.runtime} * 60))"
# cluster-generic-status-cmd: status-sge.sh
# cluster-generic-cancel-cmd: qdel
# LSF
# cluster-generic-submit-cmd: "bsub -o .snakemake/log/%J.log -n {threads} -R 'span[hosts=1]' -M {resources.mem_mb}MB -W {resources.runtime}"
# cluster-generic-status-cmd: status-lsf.sh

retries: 2 # each doubles a job's memory and time
latency-wait: 60

# Small jobs share one submission: 20 subjects, or 5 methods' last steps.
groups: [simulate=read, extract=read, read_series=read, select_features=fit, train=fit, gather=fit, metrics=draw, draw_tables=draw, draw_figures=draw]
group-components: [read=20, fit=5, draw=4]
cores: 4 # the most that one submission asks for
local-cores: 1
