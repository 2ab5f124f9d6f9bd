# Schizophrenia against controls from COBRE's two tables of network measures. They share no
# features, so each is a cohort of one view. Their diagnosis, age and sex are never features.
output: results/cobre

cohorts:
  within: &cohort
    participants: data/cobre/COBRE_within.csv
    columns: {id: Subject_ID, group: Subject_Type, age: Age, sex: Gender}
    tables: {within: data/cobre/COBRE_within.csv}
  between: {<<: *cohort, tables: {between: data/cobre/COBRE_between.csv}}

analyses:
  within: &analysis
    cohort: within
    contrasts: [[Patient, Control]]
    methods: [auto]
    permutations: 200
  between: {<<: *analysis, cohort: between}
