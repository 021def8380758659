"""The adapters that are built in, and the adapters and drivers that other packages offer.

The names of the built-in adapters are roles. Services know only the role, and a driver takes over just the calls to
the system, so the role's database, topics, address and permissions stay as they are.
"""

from collections.abc import Mapping
from importlib import import_module
from importlib.metadata import entry_points
from inspect import isabstract
from typing import Any, cast

from andes.adapters.kit import Adapter, Section, standalone_context
from andes.adapters.kit.probe import ProbeReport
from andes.adapters.sources.driver import with_drivers
from andes.adapters.sources.settings import SourceSettings
from andes.platform.settings import validated
from andes.shared.errors import UserError

BUILT_IN = ("erp", "wms", "oms", "crm", "files")
GROUP = "andes.adapters"
DRIVERS_GROUP = "andes.drivers.{role}"


def find(name: str) -> Adapter[Any]:
    if name in BUILT_IN:
        adapter: Adapter[Any] = import_module(f"andes.adapters.{name}.adapter").ADAPTER
        return with_drivers(adapter) if issubclass(adapter.settings, SourceSettings) else adapter
    offered = entry_points(group=GROUP)
    if name not in offered.names:
        raise UserError(
            f"adapters.{name}: no such adapter is installed. There are: {', '.join([*BUILT_IN, *offered.names])}."
        )
    return cast(Adapter[Any], offered[name].load())


def configured(name: str, section: Mapping[str, Any]) -> tuple[Adapter[Any], Section]:
    """The adapter for `[adapters.NAME]`, with the driver that the section names, and its checked settings."""
    adapter, values = find(name), dict(section)
    if adapter.drivers and "driver" in values:
        adapter = adapter.drivers.adapter_with(_driver(name, str(values.pop("driver")), adapter.drivers.base))
    return adapter, validated(adapter.settings, values, f"adapters.{name}")


async def probe(name: str, section: Mapping[str, Any]) -> ProbeReport | None:
    """Reads a sample from the system and translates it. None if the adapter has no probe."""
    adapter, settings = configured(name, section)
    if adapter.probe is None:
        return None
    async with standalone_context() as context:
        return await adapter.probe(context, settings)


def _driver(role: str, name: str, base: Any) -> Any:
    group = DRIVERS_GROUP.format(role=role)
    offered, key = entry_points(group=group), f"adapters.{role}.driver"
    if name not in offered.names:
        others = ", ".join(sorted(offered.names)) or "none"
        raise UserError(f"{key}: no installed package has {name!r} in the entry points {group}. There are: {others}.")
    try:
        driver = offered[name].load()
    except (ImportError, AttributeError) as error:
        raise UserError(f"{key}: {offered[name].value} cannot be loaded: {error}.") from None
    if base not in getattr(driver, "__mro__", ()):
        raise UserError(f"{key}: {offered[name].value} is not a subclass of {base.__name__}.")
    if isabstract(driver):
        missing = ", ".join(sorted(driver.__abstractmethods__))
        raise UserError(f"{key}: {driver.__name__} must have {missing}.")
    if not issubclass(driver.settings_class, base.settings_class):
        raise UserError(f"{key}: its settings_class must be a subclass of {base.settings_class.__name__}.")
    return driver
