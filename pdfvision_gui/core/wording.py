"""Small pieces of English that many messages share."""


def counted(count: int, noun: str) -> str:
    """As in "1 page" and "1,200 pages"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
