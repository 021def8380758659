"""Names a SKU's price row or stock row in a message, by its channel, segment, dates or location."""

from andes.shared.phrases import Phrase, joined, phrase


def price_row(channel: str | None, segment: str | None, period_key: str = "") -> Phrase:
    """`period_key` is `Period.key`: "from TIME", "until TIME", or empty for a price with no dates."""
    edge, _, time = period_key.partition(" ")
    parts = [
        phrase("channel {channel}", channel=channel) if channel else None,
        phrase("segment {segment}", segment=segment) if segment else None,
        None if channel or segment else phrase("base price"),
        {"from": phrase("from {time}", time=time), "until": phrase("until {time}", time=time)}.get(edge),
    ]
    return joined(parts, ", ")


def stock_row(location: str | None) -> Phrase | None:
    return phrase("location {location}", location=location) if location else None
