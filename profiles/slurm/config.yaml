# Slurm, through Snakemake's own plugin. docs/clusters.md says what to change for your site.
executor: slurm
jobs: 100
slurm-status-command: squeue # needs no accounting database
# default-resources: {slurm_account: my-lab, slurm_partition: short}
retries: 2 # each doubles a job's memory and time
latency-wait: 60

# Small jobs share one submission: 20 subjects, or 5 methods' last steps.
groups: [simulate=read, extract=read, read_series=read, select_features=fit, train=fit, gather=fit, metrics=draw, draw_tables=draw, draw_figures=draw]
group-components: [read=20, fit=5, draw=4]
cores: 4 # the most that one submission asks for
local-cores: 1
