from django.contrib import admin
from django.urls import include, path

from gradeserver.api.access.launches import open_launch
from gradeserver.forms.resending.holding import held_form

admin.autodiscover()  # not as Django starts, since a worker would hold every teachers' page for nothing

urlpatterns = [
    path("api/", include("gradeserver.api.urls")),
    path("", include("gradeserver.web.urls")),
    path("", include("gradeserver.accounts.urls")),
    path("", include("gradeserver.operations.urls")),
    path("held/<int:pk>/", held_form, name="held_form"),
    path("launch/<slug:code>/", open_launch, name="launch"),
    path("lti/", include("gradeserver.lti.urls")),
    path("admin/", admin.site.urls),
]
