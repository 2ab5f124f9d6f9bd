"""The methods text and the TRIPOD+AI checklist, from what ran."""
