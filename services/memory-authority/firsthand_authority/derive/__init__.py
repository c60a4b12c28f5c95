"""Works out memories, entities and repositories from the record."""
