"""What a repository graph holds beside parsed code. `listed` names the domains."""
