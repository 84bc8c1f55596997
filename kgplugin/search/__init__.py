"""A search that forgives, over an index of people, entries, publications and lines of text. It knows no store."""
