"""The figures and tables of the N2EN paper, on the user's data."""
