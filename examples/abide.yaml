# A real study from nothing: nilearn downloads NYU's region series on the first run.
output: results/abide

cohorts:
  nyu:
    abide: {sites: [NYU]}

analyses:
  connectivity:
    cohort: nyu
    contrasts: [[autism, control]]
    methods: [auto, tangent-logistic, edges-n2en]
