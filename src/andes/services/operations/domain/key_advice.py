"""Says of each encryption key whether it can be removed, and if not, what to do first."""

from collections.abc import Sequence

from andes_contracts.models import KeyringState, KeyState
from andes_contracts.rpc.andes.operations.v1 import KeyUse


def keyrings(uses: Sequence[KeyUse]) -> list[KeyringState]:
    by_name: dict[str, list[KeyUse]] = {}
    for use in uses:
        by_name.setdefault(use.keyring, []).append(use)
    return [KeyringState(name=name, keys=_keys(group)) for name, group in sorted(by_name.items())]


def _keys(uses: Sequence[KeyUse]) -> list[KeyState]:
    names = {name for use in uses for holder in use.replicas for name in holder.keys}
    return [_key(name, uses) for name in sorted(names.union(*(use.values for use in uses)))]


def _key(name: str, uses: Sequence[KeyUse]) -> KeyState:
    replicas = [replica for use in uses for replica in use.replicas]
    is_sealing = not any(use.chosen for use in uses)
    # A replica that seals holds only the public key, so it cannot decrypt.
    readers = [replica for replica in replicas if not (is_sealing and replica.encrypts_with)]
    lacking = sum(name not in reader.keys for reader in readers)
    writers = sum(replica.encrypts_with == name for replica in replicas)
    is_chosen = any(use.chosen == name for use in uses)
    values = sum(use.values.get(name, 0) for use in uses)
    is_needed = bool(writers or is_chosen or values)
    if len({replica.keys[name] for replica in replicas if name in replica.keys}) > 1:
        advice = "Replicas hold different keys under this name. Mend their configuration."
    elif lacking and is_needed:
        advice = f"It is needed, but {lacking} of the {len(readers)} replicas that decrypt lack it. Give it to them."
    elif is_chosen or (writers and is_sealing):
        advice = "It encrypts new data."
    elif writers:
        advice = f"{writers} of {len(replicas)} replicas have yet to stop using it, which takes 10 seconds."
    elif values and is_sealing:
        advice = "Payments that are still open need it. Wait for them to end."
    elif values:
        advice = "Stored data still needs it. Rotating re-encrypts that."
    elif lacking:
        advice = f"Nothing needs it, and {lacking} of {len(readers)} replicas lack it."
    else:
        advice = "Nothing needs it. It may go, or it may be rotated to."
    return KeyState(name=name, encrypts=bool(writers or is_chosen), values=values, may_go=not is_needed, advice=advice)
