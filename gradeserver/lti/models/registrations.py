"""What this site and an LMS know of each other."""

from django.conf import settings
from django.db import models

from gradeserver.core.origins import LONGEST_ADDRESS, origin_of
from gradeserver.core.workers.leases import Leasable

from ..addresses import validate_address, validate_addresses


def _address(name: str, help_text: str) -> "models.CharField[str, str]":
    return models.CharField(
        name, max_length=LONGEST_ADDRESS, validators=[validate_address], help_text=help_text
    )


class Registration(Leasable):
    """An LMS that an administrator trusts. One worker at a time claims it, so its scores arrive in order."""

    name = models.CharField(max_length=200, help_text="What teachers and students call it.")
    enabled = models.BooleanField(default=True, help_text="While off, launches are refused and grades wait.")
    issuer = models.CharField(max_length=255, help_text="Moodle calls it the platform ID.")
    client_id = models.CharField("client ID", max_length=255)
    deployments = models.TextField(
        "deployment IDs", blank=True, max_length=100_000, help_text="One a line. Any other is refused."
    )
    login_url = _address("authentication URL", "Where a browser is sent to prove who is launching.")
    token_url = _address("access token URL", "Where we ask for leave to send grades and read class lists.")
    keys_url = _address("public keyset URL", "Where the LMS publishes its keys.")
    token_audience = models.CharField(
        max_length=255, blank=True, help_text="Only if the LMS names one. Moodle and Canvas need none."
    )
    frame_addresses = models.TextField(
        "other addresses",
        blank=True,
        max_length=LONGEST_ADDRESS,
        validators=[validate_addresses],
        help_text="Seldom needed: further addresses of the LMS that show this site in a frame, one a line.",
    )

    keys = models.JSONField(default=dict, editable=False, help_text="The LMS's public keys, by key id.")
    keys_fetched_at = models.DateTimeField(null=True, editable=False)
    outage = models.TextField(blank=True, editable=False, help_text="Why none of its courses can be called.")
    throttled_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "LMS registration"
        # Every hosted Canvas has the same issuer.
        constraints = [
            models.UniqueConstraint(fields=["issuer", "client_id"], name="one_registration_per_client")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def origins(self) -> set[str]:
        return {origin_of(address) for address in [self.login_url, *self.frame_addresses.split()]}


class Access(models.Model):
    """A person in an LMS may sign in to this account by a launch. It outlives any one course's link."""

    registration = models.ForeignKey(Registration, on_delete=models.CASCADE, related_name="+", db_index=False)
    sub = models.CharField(max_length=255)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    joined = models.BooleanField(
        default=False,
        help_text="They claimed the account or gave its password. Otherwise it was made for them.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["registration", "sub", "user"], name="access_once")]

    def __str__(self) -> str:
        return f"Access to {self.user}"


class RegistrationLink(models.Model):
    """An administrator's leave for one LMS to register itself."""

    name = models.CharField(max_length=200, help_text="What teachers and students call the LMS.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    expires_at = models.DateTimeField(editable=False)

    def __str__(self) -> str:
        return self.name


class ToolKey(models.Model):
    """A key with which this site signs what it sends to an LMS."""

    private_pem = models.TextField()
    public_pem = models.TextField()
    signs_from = models.DateTimeField()

    class Meta:
        ordering = ["signs_from", "pk"]

    def __str__(self) -> str:
        return f"Key {self.pk}"


class UsedNonce(models.Model):
    """A launch that has been let in, kept until it would be refused as too old anyway."""

    nonce = models.CharField(max_length=64, primary_key=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.nonce
