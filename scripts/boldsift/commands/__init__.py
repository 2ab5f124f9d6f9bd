"""What `boldsift init` and `boldsift check` do."""
