from . import tokens, webhooks  # noqa: F401 - they register themselves
