"""Sign-in links, and the start of a signed-in visit."""
