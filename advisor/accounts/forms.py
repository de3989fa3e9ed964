from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms

from advisor.accounts import throttle
from advisor.accounts.models import ACCOUNT_ROLES, Account, Invitation

PASSWORD_HELP = "At least 10 characters, and not a common password. A few words in a row work well."


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {"invalid_login": "That username and password don’t match an account."}

    def clean(self) -> dict[str, Any]:
        if self.errors or self.request is None:
            return self.cleaned_data
        username = Account.normalize_username(self.cleaned_data["username"])
        if not throttle.may_try_password(self.request, username):
            raise forms.ValidationError(throttle.TOO_MANY_PASSWORDS, code="throttled")
        cleaned = super().clean()
        throttle.forgive(username)
        return cleaned


class JoinForm(auth_forms.BaseUserCreationForm):
    class Meta:
        model = Account
        fields = ["name", "username"]
        labels = {"name": "Your name"}
        help_texts = {
            "name": "As records will show it.",
            "username": "What you will sign in with. Your email address will do.",
        }
        error_messages = {"username": {"unique": "Someone already has that username."}}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(self, "password1", "password2")


class NewPasswordForm(auth_forms.SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(self, "new_password1", "new_password2")


class ChangePasswordForm(NewPasswordForm, auth_forms.PasswordChangeForm):
    error_messages = auth_forms.PasswordChangeForm.error_messages


def _reword(form: forms.BaseForm, password: str, again: str) -> None:
    form.fields[password].help_text = PASSWORD_HELP
    form.fields[again].label = f"{form.fields[password].label} again"
    form.fields[again].help_text = ""


class NameForm(forms.ModelForm):
    class Meta:
        model = Account
        fields = ["name"]
        labels = {"name": "Your name"}
        help_texts = {"name": "New records show it. Those already saved don’t change."}


class InviteForm(forms.ModelForm):
    class Meta:
        model = Invitation
        fields = ["name", "role"]
        labels = {"name": "Their name"}
        help_texts = {"role": "A viewer reads and exports. An editor also runs reviews. An admin also manages people."}


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=ACCOUNT_ROLES, coerce=int)
