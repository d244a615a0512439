"""The methods of `Collection`, a file for each kind of work."""
