import re
from base64 import b64encode

import asyncpg

from tests.support.databases import DATABASES
from tests.support.orders import order_body

CARD = "4000056655665556"
CUSTOMER = {
    "name": "Zenobia Quillfeather",
    "email": "zenobia@quill.example",
    "phone": "+573009998877",
    "taxId": "TAX9081726",
}
ADDRESS = {"line1": "Carrera Secreta 77", "city": "Villaescondida", "region": "Ocultia", "recipient": "Barnaby Thistle"}
TOKEN = "tok_uniquelyprivate"


def spellings(secret):
    """As text, as a dump shows bytes, and in base64 at each alignment."""
    raw = secret.encode()
    return [secret, raw.hex(), *(b64encode(b"x" * shift + raw).decode()[4:-4] for shift in range(3))]


async def dump(sandbox, database):
    connection = await asyncpg.connect(sandbox.dsn(database))
    tables = await connection.fetch("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    rows = [row[0] for (table,) in tables for row in await connection.fetch(f"SELECT t::text FROM {table} AS t")]
    await connection.close()
    return "\n".join(rows)


async def test_personal_data_and_card_numbers_are_in_no_log_event_reply_or_database(sandbox_process):
    sandbox = await sandbox_process.start("--empty")

    def personal(*lines, **options):
        body = order_body(*lines, **{"customer": CUSTOMER, "token": TOKEN} | options)
        body["fulfillment"]["address"] |= ADDRESS
        return body

    async with sandbox.outsider() as shop:
        await shop.sell(A=5)
        await shop.outage("oms")
        refusals = [personal(("A", 9)), personal(("A", 0)), personal(token=CARD), personal(customer={"name": CARD})]
        replies = [await shop.post_order(body) for body in [personal(), *refusals]]
        assert [reply.status_code for reply in replies] == [202, 409, 400, 400, 400]
        order = await shop.until(replies[0].json()["orderId"], omsSync="RETRYING")
        await shop.outage("gateway")
        await shop.post_order(personal())
        # While one order waits for the gateway and one for the OMS, the most is stored.
        places = {name: await dump(sandbox, name) for name in DATABASES}
        await shop.outage("oms", down=False)
        await shop.until(order["orderId"], omsSync="SYNCED")
        (registered,) = await shop.oms_orders()
    assert (registered["customer"], registered["address"]["line1"]) == (CUSTOMER, ADDRESS["line1"])

    places |= {f"{name}, later": await dump(sandbox, name) for name in DATABASES}
    places |= {
        path.name: path.read_text() for path in (sandbox.folder.log, sandbox.folder.postgres_log, sandbox.output)
    }
    places["replies"] = "".join(reply.text for reply in replies) + str(order)
    for place in ("orders", "events", "andes.log"):
        assert any(form in places[place] for form in spellings(order["orderId"])), "the search must be able to find"
    secrets = [CARD, TOKEN, *CUSTOMER.values(), *ADDRESS.values()]
    pattern = re.compile("|".join(re.escape(form) for secret in secrets for form in spellings(secret) if len(form) > 6))
    assert {place: found[0] for place, text in places.items() if (found := pattern.search(text))} == {}
