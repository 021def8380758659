from datetime import UTC

from andes import money
from andes.channels import Channels
from andes.edge.call import Call
from andes.hosting import Host
from andes.pricebook import rules, store
from andes_contracts.models import Price, PriceList
from andes_contracts.routes import Reply


class PricingApi:
    def __init__(self, host: Host, channels: Channels) -> None:
        self._database = host.database
        self._clock = host.clock
        self._channels = channels

    async def get_prices(
        self, call: Call, *, sku: list[str], channel: str | None, customer_id: str | None
    ) -> Reply[PriceList]:
        channel, now, skus = call.caller.channel(channel), self._clock.now(), dict.fromkeys(sku)
        # Progress first: read afterwards, it could vouch for a price that had changed in between.
        known_as_of = await store.known_as_of(self._database, skus)
        versions = await store.versions(self._database, skus, channel, customer_id, now)
        reply = PriceList(items=[], not_found=[])
        for wanted in skus:
            price = rules.current(versions.get(wanted, ()))
            if price is None:
                reply.not_found.append(wanted)
                continue
            as_of = min(now, max(price.changed_at, known_as_of[wanted] or price.changed_at))
            reply.items.append(
                Price(
                    sku=wanted,
                    channel=channel,
                    unit_price=money.text(price.unit_price, price.currency),
                    currency=price.currency,
                    price_version=price.version,
                    as_of=as_of.astimezone(UTC),
                    stale=self._channels[channel].is_stale(as_of, now),
                )
            )
        return Reply(reply)
