"""From the many ways to write a character, a number or a name, to plain tokens."""
