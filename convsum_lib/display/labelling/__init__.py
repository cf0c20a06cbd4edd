"""The parts of the labelling widget."""
