"""Transcripts of speech: captions, recognizers' JSON, Word files and plain text.

Each reader gives the pieces of its file, and `speech.sentence_table` joins them into sentences.
"""
