import hashlib
import secrets
from datetime import timedelta
from typing import ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models, transaction
from django.utils import timezone


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    PUBLIC = 0
    VIEWER = 1
    EDITOR = 2
    ADMIN = 3


ACCOUNT_ROLES = Role.choices[1:]


class LastAdminError(Exception):
    def __init__(self) -> None:
        super().__init__("This is the last admin. Make someone else an admin first.")


class AccountManager(BaseUserManager["Account"]):
    def get_by_natural_key(self, username: str | None) -> "Account":
        return self.get(username=Account.normalize_username(username or ""))

    def create_superuser(self, username: str, password: str | None) -> "Account":
        """What `manage.py createsuperuser` calls."""
        account = self.model(username=Account.normalize_username(username), role=Role.ADMIN)
        account.set_password(password)
        account.save()
        return account


class Account(AbstractBaseUser):
    username = models.CharField(max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    name = models.CharField(max_length=100, blank=True)
    role = models.PositiveSmallIntegerField(choices=ACCOUNT_ROLES, default=Role.VIEWER)
    # Single sign-on matches on these two alone: an email address can change hands.
    sso_issuer = models.CharField(max_length=500, blank=True)
    sso_subject = models.CharField(max_length=255, blank=True)

    objects: ClassVar[AccountManager] = AccountManager()
    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["username"]
        constraints = [
            models.UniqueConstraint(
                fields=["sso_issuer", "sso_subject"], condition=~models.Q(sso_subject=""), name="one_account_a_subject"
            )
        ]

    def __str__(self) -> str:
        return self.name or self.username

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return super().normalize_username(username).strip().lower()

    @transaction.atomic
    def change_role(self, role: Role) -> None:
        if role != Role.ADMIN:
            self._give_up_admin()
        self.role = role
        self.save(update_fields=["role"])

    @transaction.atomic
    def remove(self) -> None:
        self._give_up_admin()
        self.delete()

    def _give_up_admin(self) -> None:
        # Locked, so that two admins can't remove each other at the same moment.
        admins = Account.objects.select_for_update().filter(role=Role.ADMIN).order_by("pk")
        if [admin.pk for admin in admins] == [self.pk]:
            raise LastAdminError
        self.invitations_made.all().delete()  # they could use one of their own invitations to get back in


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())

    def for_token(self, token: str) -> Self:
        return self.open().filter(token_hash=fingerprint(token))


class Invitation(models.Model):
    """A link that works once: it makes an account or, when it names one, gives that account a new password."""

    LIFE = timedelta(days=7)
    RESET_LIFE = timedelta(days=1)

    token_hash = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=100)
    role = models.PositiveSmallIntegerField(choices=ACCOUNT_ROLES, default=Role.EDITOR)
    account = models.ForeignKey(Account, models.CASCADE, null=True, related_name="reset_links")
    made_by = models.ForeignKey(Account, models.CASCADE, related_name="invitations_made")
    expires_at = models.DateTimeField()

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["expires_at"]

    def issue(self, token: str = "") -> str:
        """Save, and return the link's token. Only its hash is kept, so a backup holds no working link."""
        token = token or secrets.token_urlsafe(32)
        self.token_hash = fingerprint(token)
        self.expires_at = timezone.now() + (self.RESET_LIFE if self.account else self.LIFE)
        self.save()
        return token

    def use_up(self) -> bool:
        """False when someone else got there first."""
        deleted, _ = Invitation.objects.open().filter(pk=self.pk).delete()
        return bool(deleted)


class SignInAttempt(models.Model):
    """A recent try at a password, or at a room's code, that has not been found right."""

    username_hash = models.CharField(max_length=64, db_index=True)  # people type passwords into the wrong box
    is_room_code = models.BooleanField(default=False)
    address = models.CharField(max_length=64, db_index=True)
    made_at = models.DateTimeField(default=timezone.now, db_index=True)


def fingerprint(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
