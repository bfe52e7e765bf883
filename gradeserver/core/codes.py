import hashlib

from django.utils.crypto import get_random_string

UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def new_code() -> str:
    """79 random bits for a link, in a form that can be typed from a board or a printed slip."""
    return "-".join(get_random_string(4, UNMISTAKABLE) for _ in range(4))


def digest_of(code: str) -> str:
    """What is stored in place of a token or a link's code. They are random, so a slow hash would add nothing."""
    return hashlib.sha256(code.encode()).hexdigest()
