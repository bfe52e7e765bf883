"""Forget what launches leave behind."""

from datetime import timedelta

from django.utils import timezone

from gradeserver.lti.models import RegistrationLink, UsedNonce

LIFETIME = timedelta(minutes=10)  # of a launch


def prune() -> bool:
    """Forget spent nonces, and with them any registration links that ran out."""
    now = timezone.now()
    # Only once some are well past their time, so that a busy site deletes in batches.
    if UsedNonce.objects.filter(expires_at__lt=now - LIFETIME).exists():
        UsedNonce.objects.filter(expires_at__lt=now).delete()
        RegistrationLink.objects.filter(expires_at__lt=now).delete()
    return False
