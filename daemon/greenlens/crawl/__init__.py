"""Which pages of a site to read, and what came of each. Nothing here does I/O: the extension and the CLI fetch."""
