# Ten networks at three ABIDE sites, each as edges into the same ridge classifier.
output: results/networks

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

pipelines:
  pearson: {features: pearson, model: ridge}
  partial: {features: partial, model: ridge}
  tangent: {features: tangent, model: ridge}
  logarithm: {features: logarithm, model: ridge}
  sr: {features: sr, model: ridge}
  wsr: {features: wsr, model: ridge}
  thofc: {features: thofc, model: ridge}
  ahofc: {features: ahofc, model: ridge}
  dhofc: {features: dhofc, model: ridge}
  dynamic: {features: dynamic, model: ridge}
  together: {features: [logarithm, covariates], model: ridge}

analyses:
  michigan: &comparison
    cohort: michigan
    contrasts: [[autism, control]]
    methods: [pearson, partial, tangent, logarithm, sr, wsr, thofc, ahofc, dhofc, dynamic, together]
    audit: false
  nyu: {<<: *comparison, cohort: nyu}
  usm: {<<: *comparison, cohort: usm}
