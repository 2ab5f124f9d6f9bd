"""Folds, the nested loop, metrics and tests."""
