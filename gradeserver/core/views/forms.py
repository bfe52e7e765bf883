"""Show a use case's refusal on the form, so that nothing typed is lost."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.core.exceptions import ValidationError

from gradeserver.core.errors import RefusedError


@contextmanager
def faults_on(form: forms.BaseForm) -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        form.add_error(None, ValidationError(str(error), error.code))
    except ValidationError as error:
        for name, faults in error.update_error_dict({}).items():
            form.add_error(name if name in form.fields else None, ValidationError(faults))
