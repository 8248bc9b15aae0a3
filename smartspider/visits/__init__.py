"""The values that travel from the frontier to the store: a visit, its address and its outcome."""
