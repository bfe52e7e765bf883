"""Store a value so that a copy of the database doesn't reveal it."""

import pickle
from base64 import urlsafe_b64encode
from typing import TYPE_CHECKING, Any

from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


def keyed_hash(key: str, text: str = "") -> str:
    return salted_hmac(f"hash {key}", text, algorithm="sha256").hexdigest()


def encrypt(key: str, value: object) -> str:
    return _cipher(key).encrypt(pickle.dumps(value)).decode()


def decrypt(key: str, text: str) -> Any:
    """Unpickling is safe here, since Fernet first checks that this site wrote the text."""
    return pickle.loads(_cipher(key).decrypt(text))


def _cipher(key: str) -> "Fernet":
    from cryptography.fernet import Fernet  # late, as no worker needs it

    return Fernet(urlsafe_b64encode(salted_hmac(f"cipher {key}", "", algorithm="sha256").digest()))
