from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts import throttle
from advisor.accounts.access import Role, account_of, requires
from advisor.accounts.forms import ChangePasswordForm, NameForm


@requires(Role.VIEWER, to_change=Role.VIEWER)
def account(request: HttpRequest) -> HttpResponse:
    own = account_of(request)
    if own is None:
        return redirect("people")
    form = NameForm(request.POST if request.method == "POST" else None, instance=own)
    if form.is_valid():
        own.save(update_fields=["name"])  # not the role, which an admin may be changing
        messages.success(request, "Your name is saved.")
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form})


@requires(Role.VIEWER, to_change=Role.VIEWER)
def change_password(request: HttpRequest) -> HttpResponse:
    own = account_of(request)
    if own is None or not own.has_usable_password():
        return redirect("account")
    posted = request.POST if request.method == "POST" else None
    if posted is not None and not throttle.may_try_password(request, own.username):
        messages.error(request, throttle.TOO_MANY_PASSWORDS)
        return redirect("change_password")
    form = ChangePasswordForm(own, posted)
    if form.is_bound and not form.has_error("old_password"):
        throttle.forgive(own.username)
    if form.is_valid():
        form.save(commit=False).save(update_fields=["password"])
        own.reset_links.all().delete()
        update_session_auth_hash(request, own)
        messages.success(request, "Your password is changed, and you are signed out everywhere else.")
        return redirect("account")
    return render(request, "accounts/change_password.html", {"form": form})
