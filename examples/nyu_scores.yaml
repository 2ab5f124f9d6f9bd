# Numbers as targets at ABIDE's NYU site: symptoms within autism, and age as a check that works.
output: results/nyu_scores

cohorts:
  nyu:
    participants: data/abide/Phenotypic_V1_0b_preprocessed1.csv
    columns: {id: SUB_ID, group: DX_GROUP, age: AGE_AT_SCAN, sex: SEX, motion: func_mean_fd}
    where: {SITE_ID: [NYU]}
    groups: {autism: [1], control: [2]}
    timeseries: "data/abide/ho_unfiltered/*_00{id}_rois_ho.1D"
    tr: 2.0
    atlas: {image: data/atlases/ho_mask_pad.nii.gz, labels: examples/abide_harvard_oxford.tsv}

analyses:
  symptoms: {cohort: nyu, targets: [ADOS_TOTAL], among: [autism], methods: [auto, cpm, edges-n2en]}
  age: {cohort: nyu, targets: [AGE_AT_SCAN], methods: [auto, cpm]}
