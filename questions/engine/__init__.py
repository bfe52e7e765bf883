"""Questions without Django: load one, draw its variants, mark an answer."""
