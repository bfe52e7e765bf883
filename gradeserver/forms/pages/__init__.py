"""A form in its page's HTML: stamping it, reading its values, and telling when they are stale."""
