from django.urls import path

from advisor.views import workings

urlpatterns = [
    path("decisions/<int:pk>/working/", workings.working, name="working"),
]
