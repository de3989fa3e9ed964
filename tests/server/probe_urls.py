"""The app's routes, and a few more that show what the middleware does to any view."""

import errno

from django.db import connection
from django.http import HttpResponse
from django.urls import include, path

from advisor.accounts.access import Role, actor_name, requires
from advisor.accounts.models import SignInAttempt


@requires(Role.VIEWER)
def who(request):
    return HttpResponse(actor_name(request))


@requires(Role.VIEWER)
def write(request):
    SignInAttempt.objects.create(address=request.POST["note"][:60])
    return HttpResponse("saved")


@requires(Role.VIEWER)
def fill_database(request):
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA max_page_count = 1")  # SQLite takes this as "no more pages than now"
        try:
            SignInAttempt.objects.create(address="x" * 20_000_000)
        finally:
            cursor.execute("PRAGMA max_page_count = 1000000000")


@requires(Role.VIEWER)
def fill_disk(request):
    raise OSError(errno.ENOSPC, "No space left on device")


@requires(Role.VIEWER)
def bug(request):
    connection.cursor().execute("SELEKT")


def no_rule(request):
    return HttpResponse("secret")


urlpatterns = [
    *(path(f"probe/{view.__name__}", view) for view in (who, write, fill_database, fill_disk, bug, no_rule)),
    path("", include("advisor.urls")),
]
