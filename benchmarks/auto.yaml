# The features that auto.py compares on.
output: results/auto_benchmark

cohorts:
  michigan: &site
    participants: data/abide/Phenotypic_V1_0b_preprocessed1.csv
    columns: {id: SUB_ID, group: DX_GROUP}
    where: {SITE_ID: [UM_1, UM_2]}
    groups: {autism: [1], control: [2]}
    timeseries: "data/abide/aal_filtered/*_00{id}_rois_aal.1D"
    tr: 2.0
    atlas: aal116
  nyu: &harvard_oxford
    <<: *site
    where: {SITE_ID: [NYU]}
    timeseries: "data/abide/ho_unfiltered/NYU_00{id}_rois_ho.1D"
    atlas: {image: data/atlases/ho_mask_pad.nii.gz}
  usm:
    <<: *harvard_oxford
    where: {SITE_ID: [USM]}
    timeseries: "data/abide/ho_unfiltered/USM_00{id}_rois_ho.1D"
  ucla:
    <<: *harvard_oxford
    where: {SITE_ID: [UCLA_2]}
    timeseries: "data/abide/ho_unfiltered/UCLA_2_00{id}_rois_ho.1D"
    tr: 3.0

analyses:
  michigan: &comparison
    cohort: michigan
    contrasts: [[autism, control]]
    methods: [auto, tangent-logistic]
    permutations: 0
  nyu: {<<: *comparison, cohort: nyu}
  usm: {<<: *comparison, cohort: usm}
  ucla: {<<: *comparison, cohort: ucla}
