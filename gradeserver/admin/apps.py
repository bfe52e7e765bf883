from django.apps import AppConfig
from django.contrib.admin import apps as django_admin


class TeachersAdminConfig(AppConfig):
    default = True
    name = "gradeserver.admin"
    label = "staff"  # Django's own admin has the label "admin"


class DjangoAdminConfig(django_admin.SimpleAdminConfig):
    """Django's own admin app, with our site in place of the stock one. `urls.py` finds its pages."""

    default = False
    default_site = "gradeserver.admin.site.StaffSite"
