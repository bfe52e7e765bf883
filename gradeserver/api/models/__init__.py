from .tokens import Scope, Token
from .webhooks import Delivery, Webhook

__all__ = ["Delivery", "Scope", "Token", "Webhook"]
