from django.urls import include, path, re_path
from django.views.generic import TemplateView

from .base.errors.unknown import unknown
from .openapi.reference import QuestionSchema, Schema

app_name = "api"

urlpatterns = [
    path("v1/", include("gradeserver.api.v1.urls")),
    path("schema/", Schema.as_view(), name="schema"),
    path("schema/question/", QuestionSchema.as_view(), name="question_schema"),
    path("docs/", TemplateView.as_view(template_name="api/docs.html"), name="docs"),
    re_path("", unknown, name="unknown"),
]
