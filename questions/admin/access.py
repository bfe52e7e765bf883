"""Who gets the question pages, and which bank their new question goes in."""

from django import forms
from django.http import HttpRequest

from gradeserver.core.views.base_admin import user_of
from questions.models import Bank, teaches
from questions.versions.banks import default_bank, own_bank


def writes_questions(request: HttpRequest) -> bool:
    """An assistant doesn't, and neither sees a bank's keys."""
    user = request.user
    return user.is_authenticated and (user.can_create_courses or Bank.objects.visible_to(user).exists())


class BankField(forms.ModelChoiceField[Bank]):
    """Colleagues may each have a bank of one name, so a shared bank is listed with its owner."""

    def label_from_instance(self, bank: Bank) -> str:
        return f"{bank} ({bank.owner})" if bank.editors.count() > 1 else str(bank)


class BankChoiceForm(forms.Form):
    """A teacher with only their own bank, or none yet, isn't asked."""

    def __init__(self, request: HttpRequest) -> None:
        is_sent = request.method == "POST"
        super().__init__(
            request.POST if is_sent else None, request.FILES if is_sent else None, initial=request.GET.dict()
        )
        self.user = user_of(request)
        banks = Bank.objects.editable_by(self.user).current().order_by("pk")
        own = own_bank(self.user)
        self.has_a_bank = teaches(self.user) or banks.exists()
        if banks.exclude(pk__in=[own.pk] if own else []).exists():
            self.initial.setdefault("bank", own)
            can_have_own = bool(own) or teaches(self.user)
            self.fields["bank"] = BankField(
                banks, required=not can_have_own, empty_label="My own bank" if can_have_own else None
            )

    def chosen(self) -> Bank:
        bank: Bank | None = self.cleaned_data.get("bank")
        return bank or default_bank(self.user)
