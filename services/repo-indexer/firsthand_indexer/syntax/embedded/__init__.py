"""Takes the code out of files that hold other things too: components, templates and notebooks."""
