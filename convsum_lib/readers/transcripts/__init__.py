"""Transcripts of speech: captions, Whisper's JSON, Word files and plain text.

Each reader gives the pieces of its file, and `speech.sentence_table` joins them into sentences.
"""
