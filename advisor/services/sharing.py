"""Links that show one revision to anyone who has them."""

from advisor.models import Record, Revision, ShareLink
from advisor.services.refusals import NotSaved


def share(revision: Revision, actor: str) -> ShareLink:
    """Raises NotSaved."""
    decision = revision.record.decision
    with decision.locked():
        if decision.archived:
            raise NotSaved("An archived record can't be shared. Restore it first.")
        return revision.links.create(made_by=actor)


def end_share(record: Record, token: str) -> None:
    """A link that has ended already, or that is another record's, is left alone."""
    ShareLink.objects.filter(revision__record=record, token=token).delete()


def shared_revision(token: str) -> Revision | None:
    """What a link shows. None once the link has ended."""
    return Revision.objects.filter(links__token=token, record__archived=False).first()
