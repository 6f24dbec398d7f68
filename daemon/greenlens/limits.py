"""How much input greenlens takes. The table in docs/limits.md gives the same figures."""

MEGABYTE = 1_000_000

FILE_BYTES = 200 * MEGABYTE
PDF_PAGES = 3_000
MARKUP_BYTES = 50 * MEGABYTE  # an HTML or text file; pages saved with inline images are the large ones
TEXT_CHARACTERS = 20_000_000  # per document: about twice what 3,000 dense pages hold
QUEUED_BYTES = 2_000 * MEGABYTE
