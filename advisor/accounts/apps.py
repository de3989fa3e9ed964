from django.apps import AppConfig
from django.core import checks

from advisor.server.system_checks import check_server, check_single_sign_on


class AccountsConfig(AppConfig):
    name = "advisor.accounts"

    def ready(self) -> None:
        checks.register(check_server)
        checks.register(check_single_sign_on)
