"""Tables as ORM models declare them, and the code that goes through those models."""
