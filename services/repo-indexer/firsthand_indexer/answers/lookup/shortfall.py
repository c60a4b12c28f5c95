"""Says in an answer what a domain lacks."""

from firsthand_indexer.snapshot.view import View

LONGEST_CAUSE = 240


def shortfall(view: View, domain: str) -> str:
    """Many answers repeat this, so a long cause is left to `status`."""
    contribution = view.contribution(domain)
    cause = contribution.cause
    if len(cause) > LONGEST_CAUSE:
        cause = f"{cause[: LONGEST_CAUSE // 3]}… `status` has the rest."
    return f"The {domain} domain is {contribution.state}. {cause}".strip()
