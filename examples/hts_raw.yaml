# The H-TS paper from the scanner on: simulated raw scans with head motion, interleaved slices, a
# bias field and a differently shaped brain for each person. It writes 1.3 GB.
output: results/hts_raw

cohorts:
  simulated:
    simulate: {groups: {patient: 28, control: 28}, voxel_size: 5, raw: true}
    preprocess: {voxel_size: 5}

analyses:
  falff:
    cohort: simulated
    contrasts: [[patient, control]]
    paper: hts
    cv: {outer: 5, inner: 5}
    scores: [symptoms]
    permutations: 0
    settings:
      # Each effect is planted in one band. A larger lambda gives all bands the same weights, and
      # the strongest region would then lead every band of Table 3.
      falff-hts: {lambda: [0.0625, 0.125, 0.25, 0.5, 1]}
