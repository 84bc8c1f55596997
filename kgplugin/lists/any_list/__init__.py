"""Read a kind of list that no bundled reader knows, from its examples and its unlabelled text."""
