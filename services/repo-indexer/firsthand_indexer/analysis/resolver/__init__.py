"""One recursive evaluator that resolves names for every language."""
