from django.contrib import admin
from django.http import HttpRequest

from grading.models import Course


class StaffSite(admin.AdminSite):
    site_header = site_title = "gradeserver"

    def has_permission(self, request: HttpRequest) -> bool:
        user = request.user
        return user.is_authenticated and (user.can_create_courses or Course.objects.for_staff(user).exists())
