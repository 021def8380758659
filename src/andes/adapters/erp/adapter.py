"""Mounts the ERP adapter's feeds, the source that fills them, and its inspection services."""

from andes.adapters.erp.capture import Capture
from andes.adapters.erp.feed import ErpFeed, PriceFeed
from andes.adapters.erp.inspection import CatalogueRepair, ErpCatalogue, ErpInspection
from andes.adapters.erp.mapping import ErpSettings
from andes.adapters.erp.polled import PolledCatalogue
from andes.adapters.kit import Adapter, Context
from andes.adapters.kit.sql import SqlSystem
from andes.adapters.sources.factory import open_source


def _mount(context: Context, settings: ErpSettings) -> None:
    host = context.host
    products = ErpFeed(host, "products", settings.products)
    prices = PriceFeed(host, settings.prices, products)
    catalogue: ErpCatalogue
    if settings.source == "log":
        erp = SqlSystem(settings.SYSTEM, settings.address, context.protection(settings.SYSTEM, settings.limits))
        context.resources.callback(erp.close)
        catalogue = Capture(host, settings, erp, products, prices)
    else:
        catalogue = PolledCatalogue(settings, open_source(context, settings), products, prices)
    catalogue.start()
    host.add_rpc(ErpInspection(catalogue, settings, host.clock), to="operations")
    host.add_rpc(CatalogueRepair(catalogue), to="operations")


ADAPTER = Adapter(ErpSettings, _mount, ("andes.adapters.sources", "andes.adapters.erp"), feeds=("products", "prices"))
