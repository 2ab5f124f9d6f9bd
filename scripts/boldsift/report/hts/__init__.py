"""The figures and tables of the H-TS paper, on the user's data."""
