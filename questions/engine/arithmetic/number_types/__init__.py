"""The four kinds of number that a program runs on."""
