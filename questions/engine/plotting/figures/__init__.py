"""The figure in a question's prompt: its frame, its labels and its text alternative."""
