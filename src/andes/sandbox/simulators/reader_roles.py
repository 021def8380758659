"""The database roles with which the adapters read the simulated ERP and WMS. A simulated outage locks one out."""

from collections.abc import Callable, Mapping

from andes.platform.db.connections import connect
from andes.sandbox.simulators.erp import system as erp
from andes.sandbox.simulators.wms import system as wms

SYSTEMS = {"erp": erp, "wms": wms}


async def prepare(admin_dsn_of: Callable[[str], str]) -> None:
    for system in SYSTEMS.values():
        admin = await connect(admin_dsn_of(system.DATABASE))
        try:
            if not await admin.fetchval("SELECT to_regrole($1) IS NOT NULL", system.READER):
                await admin.execute(f"CREATE ROLE {system.READER}")
            await admin.execute(f"""
                GRANT CONNECT ON DATABASE {system.DATABASE} TO {system.READER};
                GRANT SELECT ON ALL TABLES IN SCHEMA public TO {system.READER};
                {system.PREPARATION}""")
        finally:
            await admin.close()


async def admit(admin_dsn: str, is_up: Mapping[str, bool]) -> None:
    admin = await connect(admin_dsn)
    try:
        for name in SYSTEMS.keys() & is_up.keys():
            reader = SYSTEMS[name].READER
            await admin.execute(f"ALTER ROLE {reader} {'LOGIN' if is_up[name] else 'NOLOGIN'}")
            if not is_up[name]:
                await admin.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = $1", reader)
    finally:
        await admin.close()
