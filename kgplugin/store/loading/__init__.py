"""From a file to a graph: which source it belongs to, who builds it, and the inbox in which it may wait."""
