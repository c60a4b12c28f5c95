"""How memory is used on this machine: counts, and marks on answers."""
