"""From scans to fALFF, region series and quality measures. Nothing here sees a label."""
