# H-TS on region fALFF: autism against controls at ABIDE's NYU site.
output: results/hts_nyu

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
  falff:
    cohort: nyu
    contrasts: [[autism, control]]
    paper: hts
    scores: [ADOS_TOTAL]
