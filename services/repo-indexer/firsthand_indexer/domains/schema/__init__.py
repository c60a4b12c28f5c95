"""Tables, and the code that queries them."""
