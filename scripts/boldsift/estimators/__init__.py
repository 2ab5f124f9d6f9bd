"""The methods as scikit-learn estimators. They run the workflow's own code."""
