"""Tell patients from controls with resting-state fMRI."""

__version__ = "0.1.0"
