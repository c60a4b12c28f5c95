"""The few ways in which frameworks declare routes. A framework fills in the table of one."""
