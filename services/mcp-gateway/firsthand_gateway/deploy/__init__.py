"""Running on a server and its laptops: units, the tunnel, timed jobs and checks."""
