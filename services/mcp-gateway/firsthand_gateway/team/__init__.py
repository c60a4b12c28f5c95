"""A team's port, and what a machine needs to join one."""
