# The N2EN paper's ten methods on autism against controls at ABIDE's Michigan site.
output: results/n2en_michigan

cohorts:
  michigan:
    participants: data/abide/Phenotypic_V1_0b_preprocessed1.csv
    columns: {id: SUB_ID, group: DX_GROUP, site: SITE_ID, age: AGE_AT_SCAN, sex: SEX, motion: func_mean_fd}
    where: {SITE_ID: [UM_1, UM_2]}
    groups: {autism: [1], control: [2]}
    timeseries: "data/abide/aal_filtered/*_00{id}_rois_aal.1D"
    tr: 2.0
    atlas: aal116

analyses:
  connectivity:
    cohort: michigan
    contrasts: [[autism, control]]
    paper: n2en
    cv: {outer: 10}
