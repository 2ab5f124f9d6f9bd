"""The figures and tables of the SSN paper, on the user's data."""
