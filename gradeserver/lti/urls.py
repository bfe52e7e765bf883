from django.urls import path

from .views import choosing, joining, launching, tool

app_name = "lti"
urlpatterns = [
    path("jwks/", tool.jwks, name="jwks"),
    path("canvas.json", tool.canvas, name="canvas"),
    path("register/<slug:code>/", tool.register, name="register"),
    path("login/", launching.login, name="login"),
    path("launch/", launching.launch, name="launch"),
    path("set-up/<slug:key>/", joining.set_up, name="set_up"),
    path("join/<slug:key>/", joining.join, name="join"),
    path("choose/<slug:key>/", choosing.choose, name="choose"),
]
