"""Chat commands: the catalogue, and one module for each topic of the help."""
