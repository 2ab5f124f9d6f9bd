# The demo: a simulated cohort. Copy this file as the start of your own study, and run it with
#   snakemake --cores 4 --configfile study.yaml
# docs/config.md lists every key. Paths start at the working directory.

output: results/demo
seed: 0 # for the folds

cohorts:
  simulated:
    # No real person's data: scans with effects planted in known regions, bands and edges.
    simulate:
      groups: {patient: 24, sibling: 20, control: 24}
      voxel_size: 5
      volumes: 180

    # For your own data, put these in place of `simulate`:
    # participants: data/participants.tsv
    # columns: {id: participant_id, group: diagnosis}
    # fmriprep: data/derivatives/fmriprep
    #
    # or, for region series:
    # timeseries: "data/series/sub-{id}.tsv"
    # tr: 2.0

analyses:
  falff:
    cohort: simulated
    contrasts: [[patient, control]] # the first of a pair is the positive class
    paper: hts # its methods, figures and tables
    cv: {outer: 10, inner: 5} # without this line: the paper's leave-one-out, which takes longer
    scores: [symptoms] # clinical scores to set against the biomarkers

  connectivity:
    cohort: simulated
    contrasts: [[patient, control]]
    paper: n2en
    cv: {outer: 10, repeats: 1, inner: 5} # outer: loo, site or a number of folds
    permutations: 0 # without this line: a test of the first method against chance
    settings:
      # A list is tuned in the inner loop. A large gamma2 lets edges that change together share
      # the weight, so that Table 4 lists them all.
      edges-n2en: {gamma1: [0.25, 1, 4], gamma2: 64}

  baseline:
    cohort: simulated
    contrasts: [[patient, control]]
    methods: [auto, edges-svm, tangent-logistic] # the others are tested against the first

  networks:
    cohort: simulated
    contrasts: [[patient, control], [sibling, control], [patient, sibling]]
    paper: ssn
    cv: {outer: 5, inner: 3}
    permutations: 0

  three:
    cohort: simulated
    contrasts: [[patient, sibling, control]] # several groups at once
    methods: [auto]

  symptoms:
    cohort: simulated
    targets: [symptoms] # a column of numbers
    among: [patient]
    methods: [auto, cpm]

figures: # editing these redraws the figures and fits nothing
  formats: [png, pdf]
  dpi: 200
  width: 7.2 # inches
  top_n: 10
