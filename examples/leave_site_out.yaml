# Three ABIDE sites with two repetition times: each held out in turn, and all harmonised.
output: results/leave_site_out

cohorts:
  sites:
    participants: data/abide/Phenotypic_V1_0b_preprocessed1.csv
    columns: {id: SUB_ID, group: DX_GROUP, site: SITE_ID, age: AGE_AT_SCAN, sex: SEX, motion: func_mean_fd}
    where: {SITE_ID: [NYU, USM, UCLA_2]}
    groups: {autism: [1], control: [2]}
    timeseries: "data/abide/ho_unfiltered/*_00{id}_rois_ho.1D"
    tr: {NYU: 2, USM: 2, UCLA_2: 3}
    atlas: {image: data/atlases/ho_mask_pad.nii.gz, labels: examples/abide_harvard_oxford.tsv}

analyses:
  unseen: &analysis
    cohort: sites
    contrasts: [[autism, control]]
    methods: [auto, tangent-logistic, edges-svm]
    cv: {outer: site}
  harmonised: {<<: *analysis, cv: {outer: 10}, adjust: {regress: [age, sex, motion], harmonize: site}}
