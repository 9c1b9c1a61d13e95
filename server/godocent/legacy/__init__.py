"""Code that earlier releases offered and nothing uses any more. Only `moved` leads here."""
