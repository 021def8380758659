from datetime import datetime

from andes.adapters.erp.capture import Capture
from andes.adapters.erp.mapping import ErpSettings
from andes.adapters.erp.table import Table
from andes.adapters.kit import Adapter, Context, Feed
from andes.adapters.kit.feed import HEARTBEAT
from andes.adapters.kit.sql import SqlSystem
from andes_contracts.events import PriceFeedProgressed


def _progressed(as_of: datetime, held_back: list[str] | None) -> PriceFeedProgressed:
    return PriceFeedProgressed(as_of=as_of, held_back=held_back)


def _mount(context: Context, settings: ErpSettings) -> None:
    host, products, prices = context.host, settings.products, settings.prices
    erp = SqlSystem("the ERP", settings.dsn.get_secret_value(), settings.limits, host)
    context.resources.callback(erp.close)
    capture = Capture(
        host,
        settings,
        erp,
        Table(Feed(host, "products", products.columns(), products.translate), products),
        Table(Feed(host, "prices", prices.columns(), prices.translate, _progressed), prices),
    )
    host.loops[f"{host.name} capture"] = capture.run
    host.poll("progress", HEARTBEAT, capture.report_progress)


ADAPTER = Adapter(ErpSettings, _mount, feeds=("products", "prices"))
