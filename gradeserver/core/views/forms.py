"""What every view with a form does."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, QueryDict

from gradeserver.core.errors import RefusedError


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data: None unless the request is a POST."""
    return request.POST if request.method == "POST" else None


@contextmanager
def faults_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a use case's refusal on the form, so that nothing typed is lost."""
    try:
        yield
    except RefusedError as error:
        form.add_error(None, ValidationError(str(error), error.code))
    except ValidationError as error:
        for name, faults in error.update_error_dict({}).items():
            form.add_error(name if name in form.fields else None, ValidationError(faults))
