"""Offline learning: how the bundled list readers are built. No reading needs it."""
