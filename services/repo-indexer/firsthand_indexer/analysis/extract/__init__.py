"""What every language uses to turn a syntax tree into a file's facts."""
