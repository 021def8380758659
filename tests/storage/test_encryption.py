import time
from types import SimpleNamespace

import pytest
from cryptography.exceptions import InvalidTag

from andes.runtime.faults import Mistake
from andes.storage import encryption
from andes.storage.encryption import Keyring, Sealer, Unsealer, public_key_of

OLD, NEW = b"o" * 32, b"n" * 32


def test_after_a_rotation_old_data_still_opens_and_new_data_needs_the_new_key():
    before, after = Keyring({"old": OLD}), Keyring({"old": OLD, "new": NEW})
    after.current = "new"
    assert after.decrypt(before.encrypt(b"Laura", "ord_1"), "ord_1") == b"Laura"
    with pytest.raises(Mistake, match="no longer configured"):
        before.decrypt(after.encrypt(b"Laura", "ord_1"), "ord_1")


def test_a_data_key_is_shared_only_for_a_moment_and_what_it_sealed_still_opens(monkeypatch):
    sealer, now = Sealer("old", public_key_of(OLD)), time.monotonic()
    sealed = []
    for seconds in (2, 2.9, 3):
        monkeypatch.setattr(
            encryption, "time", SimpleNamespace(monotonic=lambda seconds=seconds: int(now) + 1 + seconds)
        )
        sealed.append(sealer.seal(b"tok_1", "ord_1"))
    assert sealed[0][:84] == sealed[1][:84] != sealed[2][:84]
    assert len(set(sealed)) == 3
    assert {Unsealer({"old": OLD}).unseal(each, "ord_1") for each in sealed} == {b"tok_1"}
    with pytest.raises(InvalidTag):
        Unsealer({"old": NEW}).unseal(sealed[0], "ord_1")


def test_a_ciphertext_opens_only_for_its_own_order():
    keyring, unsealer = Keyring({"old": OLD}), Unsealer({"old": OLD, "new": NEW})
    sealed = Sealer("old", public_key_of(OLD)).seal(b"tok_1", "ord_1")
    assert unsealer.unseal(sealed, "ord_1") == b"tok_1"
    with pytest.raises(InvalidTag):
        unsealer.unseal(sealed, "ord_2")
    with pytest.raises(InvalidTag):
        keyring.decrypt(keyring.encrypt(b"Laura", "ord_1"), "ord_2")
