from django.contrib.auth.decorators import login_required
from django.urls import path
from django.views.generic import TemplateView

page = login_required(TemplateView.as_view(template_name="base.html"))

urlpatterns = [
    path("", page, name="home"),
    path("assignments/<int:pk>/", page, name="assignment"),
    path("questions/<int:pk>/", page, name="question"),
]
