from django.urls import path

from advisor.views import trial_setup, trials

urlpatterns = [
    path("decisions/<int:pk>/trial/", trial_setup.set_up, name="set_up_trial"),
    path("decisions/<int:pk>/trial/start/", trial_setup.start, name="start_trial"),
    path("trials/limits/", trial_setup.limits, name="trial_limits"),
    path("trials/<int:pk>/", trials.trial, name="trial"),
    path("trials/<int:pk>/cases/<int:number>/", trials.case, name="trial_case"),
    path("trials/<int:pk>/answers/", trials.answers, name="trial_answers"),
    path("trials/<int:pk>/grade/", trials.grade, name="grade_trial"),
]
