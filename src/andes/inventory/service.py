from andes.channels import Channels
from andes.hosting import Host
from andes.inventory.api import InventoryApi
from andes.inventory.feeds import Feeds
from andes.inventory.inspection import InventoryInspection
from andes.inventory.reservations import EXPIRY, Reservations
from andes_contracts import topics
from andes_contracts.routes import bind_inventory

TABLES = ("andes.inventory",)


def mount(host: Host, channels: Channels) -> None:
    reservations = Reservations(host, channels)
    host.consume(topics.STOCK_LEVELS, Feeds(host.clock).on_stock_levels)
    host.work(EXPIRY, reservations.expire, at_once=8)
    host.answer(bind_inventory(InventoryApi(host, channels)))
    host.offer(reservations, to="orders")
    host.offer(InventoryInspection(host), to="operations")
