"""Turn runs into plot data: for a variant and its answers, and for the playground."""
