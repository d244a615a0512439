"""The owner's decisions: the log, undoing, and writing back."""
