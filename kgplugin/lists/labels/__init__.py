"""The forms in which a user writes examples."""
