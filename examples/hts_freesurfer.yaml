# H-TS on three views of the same cortical regions, as in the paper's ADNI experiment.
output: results/hts_freesurfer

cohorts:
  abide:
    participants: data/abide/Phenotypic_V1_0b_preprocessed1.csv
    columns: {id: FILE_ID, group: DX_GROUP, site: SITE_ID, age: AGE_AT_SCAN, sex: SEX}
    groups: {autism: [1], control: [2]}
    tables:
      thickness: data/abide/freesurfer/ABIDE_aparcstats_thickness_lh.tsv
      area: data/abide/freesurfer/ABIDE_aparcstats_area_lh.tsv
      volume: data/abide/freesurfer/ABIDE_aparcstats_volume_lh.tsv

analyses:
  cortex:
    cohort: abide
    contrasts: [[autism, control]]
    paper: hts
    scores: [ADOS_TOTAL]
