"""Downloads, loads and runs the models. No other folder imports torch."""
