"""Downloads, loads and runs the models. Only `conversion` imports torch."""
