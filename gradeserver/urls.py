from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("api/", include("gradeserver.api.urls")),
    path("", include("gradeserver.web.urls")),
    path("", include("gradeserver.accounts.urls")),
    path("", include("gradeserver.operations.urls")),
    path("lti/", include("gradeserver.lti.urls")),
    path("admin/", admin.site.urls),
]
