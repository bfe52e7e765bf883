from .tokens import Scope, Token

__all__ = ["Scope", "Token"]
