# The SSN paper's twelve pipelines on three groups at ABIDE's NYU site.
output: results/ssn_nyu

cohorts:
  nyu:
    participants: data/abide/Phenotypic_V1_0b_preprocessed1.csv
    columns: {id: SUB_ID, group: DSM_IV_TR, age: AGE_AT_SCAN, sex: SEX, motion: func_mean_fd}
    where: {SITE_ID: [NYU]}
    groups: {autism: [1], asperger: [2], control: [0]}
    timeseries: "data/abide/ho_unfiltered/*_00{id}_rois_ho.1D"
    tr: 2.0
    atlas: {image: data/atlases/ho_mask_pad.nii.gz, labels: examples/abide_harvard_oxford.tsv}

analyses:
  networks:
    cohort: nyu
    contrasts: [[autism, control], [asperger, control], [autism, asperger]]
    paper: ssn
