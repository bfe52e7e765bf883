"""What an ask reads a part from: its keys in the file, and the question around it."""
