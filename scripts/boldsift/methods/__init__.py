"""Features and a model, behind the one interface that the nested loop drives."""
