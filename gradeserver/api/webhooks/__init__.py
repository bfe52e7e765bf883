"""Tell outside addresses of changed totals: `queueing` follows the feed, `sending` retries, `posting` connects."""
