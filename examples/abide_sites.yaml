# `auto` against the field's baseline at three ABIDE sites, and NYU's models applied to USM.
output: results/abide_sites

cohorts:
  michigan: &site
    participants: data/abide/Phenotypic_V1_0b_preprocessed1.csv
    columns: {id: SUB_ID, group: DX_GROUP, site: SITE_ID, age: AGE_AT_SCAN, sex: SEX, motion: func_mean_fd}
    where: {SITE_ID: [UM_1, UM_2]}
    groups: {autism: [1], control: [2]}
    timeseries: "data/abide/aal_filtered/*_00{id}_rois_aal.1D"
    tr: 2.0
    atlas: aal116
  nyu: &harvard_oxford
    <<: *site
    where: {SITE_ID: [NYU]}
    timeseries: "data/abide/ho_unfiltered/NYU_00{id}_rois_ho.1D"
    atlas: {image: data/atlases/ho_mask_pad.nii.gz, labels: examples/abide_harvard_oxford.tsv}
  usm:
    <<: *harvard_oxford
    where: {SITE_ID: [USM]}
    timeseries: "data/abide/ho_unfiltered/USM_00{id}_rois_ho.1D"

analyses:
  michigan: &comparison
    cohort: michigan
    contrasts: [[autism, control]]
    methods: [auto, tangent-logistic]
    cv: {outer: 10, repeats: 10}
  nyu: {<<: *comparison, cohort: nyu}
  usm: {<<: *comparison, cohort: usm}

predictions:
  auto: {model: results/abide_sites/analyses/nyu/autism_vs_control/auto/model.zip, cohort: usm}
  tangent: {model: results/abide_sites/analyses/nyu/autism_vs_control/tangent-logistic/model.zip, cohort: usm}
