# The H-TS paper's study at its own size, on simulated scans: 23 + 23 people at 3 mm, seven
# methods, leave-one-out inside leave-one-out.
output: results/hts_simulated

cohorts:
  simulated:
    # One person in twenty moves too much, so a few more are simulated than are analysed.
    simulate: {groups: {patient: 26, control: 25}, voxel_size: 3, volumes: 180}
    denoise: {confounds: [motion, white_matter, csf, global_signal]}
    exclude: {max_translation: 3, max_rotation: 1}

analyses:
  falff:
    cohort: simulated
    contrasts: [[patient, control]]
    paper: hts
    scores: [symptoms]
