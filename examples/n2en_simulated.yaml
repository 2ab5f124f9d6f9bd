# The N2EN paper's study at its own size, on simulated scans: 24 patients and 21 controls, ten
# methods, leave-one-out with inner tuning. The paper's two narrow filters read no scan again.
output: results/n2en_simulated

cohorts:
  simulated:
    simulate: {groups: {patient: 24, control: 21}, voxel_size: 5, volumes: 180}
    denoise: {confounds: [motion, white_matter, csf, global_signal]}
    exclude: {max_translation: null, max_rotation: null} # the paper names no limit

analyses:
  typical: {cohort: simulated, contrasts: [[patient, control]], paper: n2en}
  slow5: &narrow
    cohort: simulated
    contrasts: [[patient, control]]
    methods: [edges-n2en, edges-svm]
    cv: {outer: loo}
    bandpass: slow5
  slow4: {<<: *narrow, bandpass: slow4}
