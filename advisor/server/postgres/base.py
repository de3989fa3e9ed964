"""Django's PostgreSQL backend, with a limit on the wait for a lock that also holds through a pooler.

PgBouncer refuses settings in the start-up packet. In transaction mode it also hands each transaction to another
session, so there the limit is set in every transaction, and nothing is left behind for the pool's other clients.
"""

from collections.abc import Callable
from typing import Any

from django.db.backends.postgresql import base
from psycopg.pq import TransactionStatus

LOCK_TIMEOUT = "15s"  # by default PostgreSQL would wait for ever


class DatabaseWrapper(base.DatabaseWrapper):
    limits_each_transaction = False

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.execute_wrappers.append(self._within_the_limit)

    def init_connection_state(self) -> None:
        super().init_connection_state()
        with self.wrap_database_errors:
            asked = self.connection.execute("SELECT pg_backend_pid(), current_setting('lock_timeout')")
            process, limit = asked.fetchone()
            is_pooled = process != self.connection.info.backend_pid  # a pooler makes up the one that it announces
            has_no_limit = limit == "0"  # one that the operator has set stands
            self.limits_each_transaction = has_no_limit and is_pooled
            if has_no_limit and not is_pooled:
                self.connection.execute(f"SET lock_timeout = '{LOCK_TIMEOUT}'")

    def _within_the_limit(self, execute: Callable[..., Any], *statement: Any) -> Any:
        if not self.limits_each_transaction or self.connection.info.transaction_status != TransactionStatus.IDLE:
            return execute(*statement)
        set_limit = f"SET LOCAL lock_timeout = '{LOCK_TIMEOUT}'"
        with self.wrap_database_errors:
            if not self.connection.autocommit:  # the first statement of one of Django's transactions
                self.connection.execute(set_limit)
                return execute(*statement)
            with self.connection.transaction():
                self.connection.execute(set_limit)
                return execute(*statement)

    def chunked_cursor(self) -> Any:
        """Outside a transaction, a cursor on the server would be left in a session that a pooler gives away."""
        return super().chunked_cursor() if self.in_atomic_block else self.cursor()
