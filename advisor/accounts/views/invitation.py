from django.conf import settings
from django.contrib.auth import login
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from advisor.accounts import throttle
from advisor.accounts.access import Role, requires
from advisor.accounts.forms import JoinForm, NewPasswordForm
from advisor.accounts.models import Account, Invitation


def link_is_spent(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/link_spent.html", status=410)


@requires(Role.PUBLIC)
@never_cache
def accept(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link doesn't use it up, since chat and mail programs open links to preview them."""
    invitation = Invitation.objects.for_token(token).first()
    if invitation is None:
        return link_is_spent(request)
    posted = request.POST if request.method == "POST" else None
    form: JoinForm | NewPasswordForm
    if invitation.account:
        form = NewPasswordForm(invitation.account, posted)
    else:
        form = JoinForm(posted, instance=Account(name=invitation.name, role=invitation.role))
    if form.is_valid():
        account = form.save(commit=False)  # hashing is slow, so it is done before the write lock is taken
        try:
            with transaction.atomic():
                if not invitation.use_up():
                    return link_is_spent(request)
                account.save(update_fields=["password"] if account.pk else None)
        except IntegrityError:
            form.add_error(None, "Someone has just taken that username.")
        else:
            throttle.forgive(account.username)
            login(request, account)
            return redirect("home")
    context = {"form": form, "invitation": invitation, "token": token, "has_sso": bool(settings.OIDC_ISSUER)}
    return render(request, "accounts/invitation.html", context)
