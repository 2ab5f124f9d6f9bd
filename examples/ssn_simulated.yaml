# The SSN paper's study at its own size, on simulated scans: 62 patients, 53 of their siblings and
# 65 controls; three contrasts, twelve pipelines, leave-one-out with inner tuning.
output: results/ssn_simulated

cohorts:
  simulated:
    simulate: {groups: {patient: 62, sibling: 53, control: 65}, voxel_size: 5, volumes: 180}
    denoise: {smooth_fwhm: 6}
    exclude: {max_translation: null, max_rotation: null} # the paper names no limit

analyses:
  networks:
    cohort: simulated
    contrasts: [[patient, control], [sibling, control], [patient, sibling]]
    paper: ssn
