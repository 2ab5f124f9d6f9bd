"""What a method's answers rest on, and how they grow with the sample."""
