"""Turns transcripts, run logs and notes into episodes, on the machine that has the files.

lines -> readers (turns) -> exchanges -> pipeline (redacts and sends what the ledger has not seen)
"""
