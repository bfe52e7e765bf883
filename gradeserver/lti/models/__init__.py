from .courses import Link, LmsCourse, Participant
from .deliveries import Delivery, FeedPosition
from .registrations import Access, Registration, RegistrationLink, ToolKey, UsedNonce

__all__ = [
    "Access",
    "Delivery",
    "FeedPosition",
    "Link",
    "LmsCourse",
    "Participant",
    "Registration",
    "RegistrationLink",
    "ToolKey",
    "UsedNonce",
]
