from django.urls import path

from .views import assignments, home, images, playground, questions, slips

urlpatterns = [
    path("", home.home, name="home"),
    path("questions/<int:pk>/", questions.question, name="question"),
    path("questions/<int:pk>/draft/", questions.draft, name="draft"),
    path("questions/<int:pk>/paste/", questions.paste, name="paste"),
    path("questions/<int:pk>/pending/", questions.pending, name="pending"),
    path("questions/<int:pk>/report/", questions.report, name="report"),
    path("questions/<int:pk>/fresh-numbers/", questions.fresh_numbers, name="fresh_numbers"),
    path("assignments/<int:pk>/", assignments.assignment, name="assignment"),
    path("assignments/<int:pk>/start/", assignments.start, name="start"),
    path("assignments/<int:pk>/status/", assignments.status, name="assignment_status"),
    path("assignments/<int:pk>/hand-in/", assignments.hand_in, name="hand_in"),
    path("assignments/<int:pk>/retake/", assignments.retake, name="retake"),
    path("assignments/<int:pk>/practise/", assignments.practise, name="practise"),
    path("assignments/<int:pk>/restart/", assignments.restart, name="restart"),
    path("images/<str:name>", images.image, name="image"),
    path("courses/<int:pk>/", home.whole_course, name="course"),
    path("courses/<int:pk>/slips/", slips.slips, name="slips"),
    path("slips/<int:pk>/", slips.slip_round, name="slip_round"),
    path("playground/", playground.playground, name="playground"),
]
