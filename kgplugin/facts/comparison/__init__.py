"""How names, dates and descent are compared, both within a book and between books."""
