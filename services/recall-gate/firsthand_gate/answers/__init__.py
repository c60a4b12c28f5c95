"""The gate's answers: recall, context, ask and evaluation."""
