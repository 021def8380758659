"""Mounts the CRM adapter's feed of members, and its jobs for purchases."""

from functools import partial
from typing import Any

from andes.adapters.crm import repository
from andes.adapters.crm.mapped_driver import MappedCrm
from andes.adapters.crm.members import MemberLog
from andes.adapters.crm.purchases import CATCH_UP, PURCHASE, REVERSAL, Purchases, concerns_purchases
from andes.adapters.kit import Adapter, Context, CrmDriver, CrmSettings, Feed
from andes.adapters.kit.adapter import Drivers
from andes_contracts import topics


def _mount(driver_class: type[CrmDriver], context: Context, settings: CrmSettings) -> None:
    host, driver = context.host, driver_class(settings, context)
    members, purchases = MemberLog(driver), Purchases(host, driver)
    Feed(host, "members", members.fields, members.translate).follow(members.fetch, settings.poll_interval)
    host.consume(topics.ORDER_EVENTS, purchases.on_order_events, only=concerns_purchases)
    host.add_worker(PURCHASE, purchases.send_purchase, at_once=settings.limits.at_once)
    host.add_worker(REVERSAL, purchases.send_reversal, at_once=settings.limits.at_once)
    host.add_worker(CATCH_UP, purchases.catch_up, at_once=1)
    host.prune("purchase sends", repository.prune_sends)


def _with_driver(driver_class: type[CrmDriver]) -> Adapter[Any]:
    return Adapter(
        driver_class.settings_class,
        partial(_mount, driver_class),
        tables=("andes.adapters.crm",),
        feeds=("members",),
        probe=lambda context, settings: MemberLog(driver_class(settings, context)).probe(),
        drivers=Drivers(CrmDriver, _with_driver),
    )


ADAPTER = _with_driver(MappedCrm)
