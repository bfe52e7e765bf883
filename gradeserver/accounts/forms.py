from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UsernameField
from django.core.exceptions import ValidationError
from django.db.models import Q

from grading.models import Membership

from .membership.joining import check_chosen_name
from .models import User

PASSWORD_HELP = "At least 10 characters. A few unrelated words work well."
CAN_SIGN_IN = Q(is_active=True) & ~Q(password__startswith="!")
SAME_PASSWORD = "Choose a password that differs from your present one."


class PlainLabels(forms.BaseForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


def _password_field(label: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=help_text, strip=False, max_length=1000, widget=widget)


class LoginForm(PlainLabels, AuthenticationForm):
    username = UsernameField(label="Username or email address", widget=forms.TextInput({"autofocus": True}))
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": (
            "That name and password don't match, or too many wrong passwords were tried lately. Capitals matter "
            "in the password. If you have several accounts, give the username."
        ),
    }

    def clean(self) -> dict[str, Any]:
        """Wrong passwords count against the account, however it was named.

        Only one account is ever tried, so neither the reply nor its delay says how many have the address.
        """
        name, lists = self.cleaned_data.get("username", ""), Membership.objects.filter(dropped=False)
        if accounts := User.objects.meant_by(name, CAN_SIGN_IN, lists).everyone:
            self.cleaned_data["username"] = accounts[0].username
        return super().clean()


class ChangePasswordForm(PlainLabels, PasswordChangeForm):
    new_password1 = _password_field("New password", PASSWORD_HELP)
    new_password2 = _password_field("New password again")


class NewPasswordForm(PlainLabels, forms.Form):
    new_password1 = _password_field("New password", PASSWORD_HELP)
    new_password2 = _password_field("New password again")

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_new_password1(self) -> str:
        password: str = self.cleaned_data["new_password1"]
        password_validation.validate_password(password, self.user)
        return password

    def clean_new_password2(self) -> str:
        again: str = self.cleaned_data["new_password2"]
        if again != self.cleaned_data.get("new_password1", again):
            raise ValidationError("The two passwords differ.")
        return again

    @property
    def password(self) -> str:
        return str(self.cleaned_data["new_password1"])


class RenewPasswordForm(NewPasswordForm):
    """For the signed-in holder only: to anyone else, it would tell whether a guess is right."""

    def clean_new_password1(self) -> str:
        password = super().clean_new_password1()
        if self.user.check_password(password):
            raise ValidationError(SAME_PASSWORD)
        return password


class NewAccountForm(NewPasswordForm):
    username = UsernameField(
        max_length=150,
        help_text="You will sign in with this: a name like kim.lee, not an email address.",
    )
    field_order = ["username"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(User(), *args, **kwargs)
        self.fields["new_password1"].label, self.fields["new_password2"].label = "Password", "Password again"

    def clean_username(self) -> str:
        self.user.username = User._meta.get_field("username").clean(self.cleaned_data["username"], None)
        check_chosen_name(self.user.username)
        return str(self.user.username)


class JoinForm(PlainLabels, forms.ModelForm[Membership]):
    """It asks for no student ID, since class lists and LMS launches trust that to say who is who."""

    class Meta:
        model = Membership
        fields = ["given_name", "family_name", "email"]
        widgets = {
            "given_name": forms.TextInput({"autocomplete": "given-name"}),
            "family_name": forms.TextInput({"autocomplete": "family-name"}),
            "email": forms.EmailInput({"autocomplete": "email"}),
        }
        help_texts = {"email": "The one that your school or university has for you."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["given_name"].required = self.fields["email"].required = True


class ResetForm(PlainLabels, forms.Form):
    name = UsernameField(label="Username or email address", max_length=254)


class InvitationForm(PlainLabels, forms.Form):
    username = UsernameField(
        max_length=150,
        validators=User._meta.get_field("username").validators,
        help_text="A name that no account has yet. An email address will do.",
    )
    first_name = forms.CharField(label="Given name", max_length=150, required=False)
    last_name = forms.CharField(label="Family name", max_length=150, required=False)
    email = forms.EmailField(
        max_length=254,
        required=False,
        help_text="For the invitation and password resets. Leave it out if it is the username.",
    )
