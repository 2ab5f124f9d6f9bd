# Snakemake applies this to every run of the workflow.

# Stamps under the output folder track settings and code. Snakemake's own triggers would rerun a
# whole study when identical code is installed again.
rerun-triggers: [mtime]
rerun-incomplete: true
# One bad scan must not stop the others from being read.
keep-going: true
# Choosing among single-core jobs needs no integer program.
scheduler: greedy
