"""The readers that ship in `ontologies/`: their weights, and the conventions of their kind of list."""
