"""Find the answer among the words and markup that were pasted with it."""
