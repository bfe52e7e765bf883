"""What background work is built on: its queues, leases on rows, waiting to retry, and taking turns."""
