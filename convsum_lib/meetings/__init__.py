"""Meetings: the SVM ranker, the constrained HMM and the topic segmenter."""
