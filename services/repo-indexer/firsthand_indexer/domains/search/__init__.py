"""`search`: finds code from plain words, a stack trace or a whole issue."""
