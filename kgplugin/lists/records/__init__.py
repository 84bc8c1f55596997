"""Tagged words to fields and records."""
