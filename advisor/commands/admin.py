"""`advisor admin`: make the first account, or let a locked-out admin back in."""

import argparse
import sys
from getpass import getpass

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from advisor.server.startup import django_ready, upgrade_database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("username", metavar="USERNAME", help="what you will sign in with; an email address will do")
    parser.add_argument("--name", default="", help="your name, as records will show it")
    parser.add_argument("--reset", action="store_true", help="give an existing account a new password, as an admin")
    parser.epilog = "It asks for a password. In a script, give the password as one line on standard input."


def run(arguments: argparse.Namespace) -> int:
    with django_ready():
        from django.contrib.auth.password_validation import validate_password

        from advisor.accounts import throttle
        from advisor.accounts.models import Account, Role

        upgrade_database()
        username = Account.normalize_username(arguments.username)
        existing = Account.objects.filter(username=username).first()
        if existing and not arguments.reset:
            raise CommandError(f"{username} already has an account. To give it a new password, add --reset.")
        if arguments.reset and not existing:
            raise CommandError(f"There is no account called {username} to reset.")
        account = existing or Account(username=username)
        account.name, account.role = arguments.name or account.name, Role.ADMIN
        try:
            account.full_clean(exclude=["password"])
            password = _read_password()
            validate_password(password, account)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        account.set_password(password)
        account.save()
        account.reset_links.all().delete()
        throttle.forgive(username)
    print(f"{username} is an admin. Sign in, then invite others from the People page.")
    return 0


def _read_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass("Password: ")
    if password != getpass("Password again: "):
        raise CommandError("The two passwords differ. Nothing was changed.")
    return password
