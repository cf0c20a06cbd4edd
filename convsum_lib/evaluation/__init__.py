"""How results are measured: folds, metrics, significance, and what the papers printed."""
