"""Each reader turns one sort of writing into texts to adopt."""
