"""Learning at reading time, from a user's examples and from the unlabelled text."""
