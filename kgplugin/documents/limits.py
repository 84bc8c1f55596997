"""Limits on input. Each is well above what a real book needs; docs/documents.md lists them."""

MB = 2**20

FILE = 8192 * MB
"""Of any file, unpacked."""
HELD = 1024 * MB
"""Of an image, or a packed PDF: these are held in memory."""
TEXT = 256 * MB
PAGE = 64 * MB
"""Of one page's XML."""
EXPANSION = 250
"""How many times its packed size a gzip or zip may become, once it is past `SMALL`."""
SMALL = 32 * MB
PAGES = 100_000
PIXELS = 150_000_000
"""Of one page's image."""
OCR_SECONDS = 600
"""For one page."""
