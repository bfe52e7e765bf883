"""Who gets the question pages, and which bank their new question goes in."""

from django import forms
from django.http import HttpRequest

from questions.models import Bank
from questions.publishing import default_bank

from .paged import user_of


def writes_questions(request: HttpRequest) -> bool:
    """An assistant doesn't, and neither sees a bank's keys."""
    user = request.user
    return user.is_authenticated and (user.can_create_courses or Bank.objects.visible_to(user).exists())


class BankChoiceForm(forms.Form):
    """A teacher with one bank, or none yet, isn't asked."""

    def __init__(self, request: HttpRequest) -> None:
        is_sent = request.method == "POST"
        super().__init__(
            request.POST if is_sent else None, request.FILES if is_sent else None, initial=request.GET.dict()
        )
        self.user = user_of(request)
        banks = Bank.objects.editable_by(self.user).order_by("pk")
        count = banks.count()
        self.has_a_bank = self.user.can_create_courses or count > 0
        if count > 1:
            self.initial.setdefault("bank", self.user.banks.order_by("pk").first())
            self.fields["bank"] = forms.ModelChoiceField(banks, required=False, empty_label="My own bank")

    def chosen(self) -> Bank:
        bank: Bank | None = self.cleaned_data.get("bank")
        return bank or default_bank(self.user)
