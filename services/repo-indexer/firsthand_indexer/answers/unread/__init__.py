"""Names what a repository uses and Firsthand does not read, so that "none" is never guessed."""
