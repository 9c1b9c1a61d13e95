"""Names and types at a cursor, inferred lazily. No I/O: packages come from an Importer."""
