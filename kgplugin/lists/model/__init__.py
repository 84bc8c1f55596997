"""The sequence labeller: its features, three classifiers, and the decoders that run them over the words."""
