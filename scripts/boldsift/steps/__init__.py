"""One module per rule. Its `run` adapts a job to the library."""
