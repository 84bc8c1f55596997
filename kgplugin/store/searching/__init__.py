"""The store's search index: made from its graphs when it is first needed, and brought up to date by each search."""
