"""What test runs measured."""
