"""Which record is listed under which."""
