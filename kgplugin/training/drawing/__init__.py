"""Labelled pages that are drawn from patterns, and set in type with the damage of OCR."""
