"""Which files a work tree holds, and when they change."""
