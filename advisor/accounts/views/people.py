from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from advisor.accounts.access import Role, account_of, requires
from advisor.accounts.forms import InviteForm, RoleForm
from advisor.accounts.models import Account, Invitation, LastAdminError
from advisor.server.once import secret_to_show


def full_address(request: HttpRequest, path: str) -> str:
    return settings.ADVISOR_URL + path if settings.ADVISOR_URL else request.build_absolute_uri(path)


@requires(Role.ADMIN)
@never_cache
def people(request: HttpRequest) -> HttpResponse:
    admin = account_of(request)
    if admin is None:
        return render(request, "accounts/no_accounts.html")
    form = InviteForm(request.POST if request.method == "POST" else None, instance=Invitation(made_by=admin))
    if form.is_valid():
        return _show_link(request, form.instance)
    context = {"form": form, "people": Account.objects.all(), "invitations": Invitation.objects.open()}
    return render(request, "accounts/people.html", context)


@requires(Role.ADMIN)
def person(request: HttpRequest, pk: int) -> HttpResponse:
    account = get_object_or_404(Account, pk=pk)
    form = RoleForm(request.POST if request.method == "POST" else None, initial={"role": account.role})
    if form.is_valid():
        try:
            account.change_role(Role(form.cleaned_data["role"]))
        except LastAdminError as error:
            form.add_error("role", str(error))
        else:
            messages.success(request, f"{account}’s role is now {account.get_role_display().lower()}.")
            return redirect("home" if account == account_of(request) else "people")
    return render(request, "accounts/person.html", {"form": form, "person": account})


@requires(Role.ADMIN)
@require_POST
@never_cache
def make_reset_link(request: HttpRequest, pk: int) -> HttpResponse:
    account = get_object_or_404(Account, pk=pk)
    link = Invitation(account=account, name=str(account)[:100], role=account.role, made_by_id=request.user.pk)
    return _show_link(request, link)


@requires(Role.ADMIN)
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    account = get_object_or_404(Account, pk=pk)
    if request.method != "POST":
        return render(request, "accounts/remove.html", {"person": account})
    is_own = account == account_of(request)
    try:
        account.remove()
    except LastAdminError as error:
        messages.error(request, str(error))
        return redirect("person", pk)
    messages.success(request, f"{account} is removed.")
    return redirect("sign_in" if is_own else "people")


@requires(Role.ADMIN)
@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    deleted, _ = Invitation.objects.filter(pk=pk).delete()
    messages.info(request, "The link no longer works." if deleted else "That link was already used or withdrawn.")
    return redirect("people")


def _show_link(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    token, is_repeat = secret_to_show(request)
    if not is_repeat:
        if invitation.account:
            invitation.account.reset_links.all().delete()
        invitation.issue(token)
    issued = Invitation.objects.for_token(token).first()
    if issued is None:
        messages.info(request, "That link was already used or withdrawn.")
        return redirect("people")
    link = full_address(request, reverse("invitation", args=[token]))
    return render(request, "accounts/link.html", {"invitation": issued, "link": link})
