"""Whether a run converges, how fast, and at which learning rates."""
