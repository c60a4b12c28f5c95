"""The kill benchmark of the memory authority."""
