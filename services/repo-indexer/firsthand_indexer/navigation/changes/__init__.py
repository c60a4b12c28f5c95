"""What a branch, a range of commits or the uncommitted work changed."""
