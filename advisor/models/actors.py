"""Who makes a change. Services take a name, which may also know its account."""

from typing import Self


class Actor(str):
    """A signed-in person's name. Two accounts can have the same one, and an account can change its own."""

    account_id: int

    @classmethod
    def of_account(cls, account_id: int, name: str) -> Self:
        actor = cls(name)
        actor.account_id = account_id
        return actor


def identity(actor: str) -> str:
    """What tells one author from another. A program has only the name that it gives."""
    return f"account {actor.account_id}" if isinstance(actor, Actor) else f"name {actor}"


def is_an_account(author: str) -> bool:
    """`author` is from `identity`."""
    return author.startswith("account ")
