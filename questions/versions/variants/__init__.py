"""A version's stored variants: preparing their pool, and reading back their keys and figures."""
