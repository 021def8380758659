"""Changes to the AsyncAPI bundle that break a running consumer, or the events already on a topic."""

from collections.abc import Iterator

from codegen.breaking_schemas import Breaks, Comparison, flatten
from codegen.bundling import Document, resolve

_VICTIMS = {
    Breaks.OLD_READERS: "old readers",
    Breaks.STORED_PAYLOADS: "stored events",
    Breaks.BOTH: "old readers and stored events",
}


def event_changes(old: Document, new: Document) -> Iterator[str]:
    # Topics are matched by address and events by type, since the spec's own names never reach the wire.
    topics = {channel["address"]: channel for channel in new["channels"].values()}
    for name, before in old["channels"].items():
        address = before["address"]
        after = topics.get(address) or new["channels"].get(name)
        if not after:
            yield f"the topic {address} was removed"
            continue
        if after["address"] != address:
            yield f"the topic {address} moved to {after['address']}"
        if after.get("x-key") != before.get("x-key"):
            yield f"the topic {address} changed its key from {before.get('x-key')} to {after.get('x-key')}"
        payloads = _payloads_by_type(new, after)
        for kind, payload in _payloads_by_type(old, before).items():
            if kind not in payloads:
                yield f"{kind} was removed from {address}"
                continue
            for change in Comparison(old, new).changes(payload, payloads[kind]):
                yield f"{kind}: {change} (breaks {_VICTIMS[change.breaks]})"


def _payloads_by_type(asyncapi: Document, channel: Document) -> dict[str, Document]:
    payloads = (resolve(asyncapi, message)["payload"] for message in channel["messages"].values())
    return {flatten(asyncapi, flatten(asyncapi, p)["properties"]["type"])["const"]: p for p in payloads}
