"""Fit the weights of the tree, on outlines of real books and on invented ones."""
