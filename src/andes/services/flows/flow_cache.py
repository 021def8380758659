"""Keeps published flows loaded, which is safe because they never change. Which flow is active is never cached."""

import asyncio

from andes.platform.db.database import Transaction
from andes.services.flows.language import loading
from andes.services.flows.language.catalogue import Catalogue
from andes.services.flows.language.engine import Flow
from andes.services.flows.repository.flows import FlowRepository
from andes.shared.errors import UserError

_MAX_CACHED = 100


class FlowCache:
    def __init__(self, repository: FlowRepository, catalogue: Catalogue) -> None:
        self._repository = repository
        self._catalogue = catalogue
        self._flows: dict[str, Flow] = {}
        self._staff_only_data: dict[str, frozenset[str]] = {}

    async def get(self, flow_id: str, tx: Transaction | None = None) -> Flow:
        if flow_id not in self._flows:
            version = await self._repository.find_flow(flow_id, tx)
            assert version is not None
            loaded = await asyncio.to_thread(loading.load, version.document(), self._catalogue)
            if len(self._flows) >= _MAX_CACHED:
                del self._flows[next(iter(self._flows))]
            self._flows[flow_id] = loaded
        return self._flows[flow_id]

    async def staff_only_data(self, flow_id: str) -> frozenset[str]:
        """The flow's staff-only fields. It reads the raw definition, since an old flow may no longer load."""
        if flow_id not in self._staff_only_data:
            version = await self._repository.find_flow(flow_id)
            assert version is not None
            self._staff_only_data[flow_id] = frozenset(version.document().get("staffOnlyData", ()))
        return self._staff_only_data[flow_id]

    async def require_versions(self) -> None:
        """Raises UserError if the catalogue lacks something that an active flow or an open request needs."""
        lacking = [
            f"{flow.key} version {flow.version} needs {missing}"
            for flow in await self._repository.flows_in_use()
            for missing in loading.missing_versions(flow.document(), self._catalogue)
        ]
        if lacking:
            raise UserError(
                "\n  ".join(["flows.catalogue lacks what an active flow or a running request needs:", *lacking])
            )
