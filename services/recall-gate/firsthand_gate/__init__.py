"""recall-gate: ranks memories and decides when to speak."""
