"""memory-authority: the one temporal store of episodes, entities and memories."""
