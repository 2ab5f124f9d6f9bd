# No effect is planted, but most patients are scanned at one site. The report must say so.
output: results/site_confound

cohorts:
  simulated:
    simulate: {groups: {patient: 30, control: 30}, effect: 0, sites: 2, site_bias: 0.7, voxel_size: 10}

analyses:
  plain: &analysis
    cohort: simulated
    contrasts: [[patient, control]]
    methods: [edges-svm]
    permutations: 200
  harmonised: {<<: *analysis, adjust: {harmonize: site}, permutations: 0}
