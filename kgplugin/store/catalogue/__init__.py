"""The graphs in which the store keeps its own records: entries, texts, shapes, examples and corrections."""
