"""Data augmentation: labelled pages that are drawn from patterns, or from a user's examples."""
