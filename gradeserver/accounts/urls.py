from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import path

from .views import joining, leaving, sign_in_links, signing_in, welcome

for_staff = admin.site.admin_view

urlpatterns = [
    path("login/", signing_in.Login.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", signing_in.ChangePassword.as_view(), name="password_change"),
    path("password/reset/", signing_in.reset_password, name="password_reset"),
    path("password/renew/", welcome.unlock, name="unlock"),
    path("welcome/<slug:code>/", welcome.welcome, name="welcome"),
    path("join/<slug:code>/", joining.join, name="join"),
    path("admin/hand-over/", for_staff(leaving.hand_over), name="hand_over"),
    path("admin/grading/course/<int:pk>/links/", for_staff(sign_in_links.course_links), name="course_links"),
    path("admin/grading/membership/<int:pk>/link/", for_staff(sign_in_links.member_link), name="member_link"),
]
