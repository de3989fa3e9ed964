from django.conf import settings
from django.contrib.auth import login, logout
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from advisor.accounts.access import Role, requires, role_of
from advisor.accounts.forms import SignInForm


def next_page(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if is_ours else reverse("home")


@requires(Role.PUBLIC)
@never_cache
def sign_in(request: HttpRequest) -> HttpResponse:
    if role_of(request) is not Role.PUBLIC:
        return HttpResponseRedirect(next_page(request))
    form = SignInForm(request, request.POST if request.method == "POST" else None)
    if form.is_valid():
        login(request, form.get_user())
        request.session.clear_expired()
        return HttpResponseRedirect(next_page(request))
    context = {"form": form, "has_sso": bool(settings.OIDC_ISSUER), "next": next_page(request)}
    status = 429 if form.has_error(NON_FIELD_ERRORS, "throttled") else 200
    return render(request, "accounts/sign_in.html", context, status=status)


@requires(Role.PUBLIC)
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    return redirect("sign_in")
