from django.urls import include, path

from advisor.server.health import health

urlpatterns = [
    path("health", health, name="health"),
    path("", include("advisor.accounts.urls")),
    path("", include("advisor.urls.review")),
    path("", include("advisor.urls.records")),
    path("", include("advisor.urls.trials")),
    path("", include("advisor.urls.room")),
]
