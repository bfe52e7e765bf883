"""One expression tree: parse it, evaluate it, differentiate it, print it."""
