"""The job that sends the deliveries of one lane, one at a time."""

import json
import random
from datetime import timedelta

import structlog

from andes.platform.crypto.encryption import Keyring
from andes.platform.host import Host
from andes.platform.jobs import Job
from andes.platform.telemetry import trace
from andes.services.webhooks.domain import rules
from andes.services.webhooks.domain.model import Endpoint, PendingDelivery
from andes.services.webhooks.repository import WebhookRepository, lane_of_job
from andes.services.webhooks.sender import Sender
from andes_contracts.enums import DeliveryStatus

log = structlog.get_logger()
# After this many, the lane goes to the back of the job queue, so that a backlog cannot keep a worker for ever.
_MAX_DELIVERIES_PER_JOB = 50
# A run whose lease has ended, as in a database outage, briefly overlaps with the run that took its lane over, and both
# would send every delivery. So a run that finds its delivery already sent waits this long, which gives the worker time
# to stop the older run.
_GIVE_WAY_FOR = timedelta(seconds=5)


class DeliveryJobs:
    def __init__(self, host: Host, repository: WebhookRepository, sender: Sender, keyring: Keyring) -> None:
        self._database = host.database
        self._clock = host.clock
        self._repository = repository
        self._sender = sender
        self._keyring = keyring

    async def run_lane(self, job: Job) -> None:
        lane = lane_of_job(job)
        for _ in range(_MAX_DELIVERIES_PER_JOB):
            delivery = await self._repository.next_in_lane(lane)
            if delivery is None:
                return
            due = max(delivery.next_attempt_at, now := self._clock.now())
            if due > now:
                break
            if not await self._attempt(lane.subscription_id, delivery):
                await self._clock.sleep(_GIVE_WAY_FOR)
                break
        async with self._database.transaction() as tx:
            await self._repository.reschedule_lane(tx, lane, due)

    async def _attempt(self, subscription_id: str, delivery: PendingDelivery) -> bool:
        """Returns False if another run has sent it too."""
        endpoint = Endpoint.model_validate_json(self._keyring.decrypt(delivery.endpoint, subscription_id))
        event = json.loads(delivery.payload)
        with trace.following(trace.continue_from(event["correlationid"], event["traceparent"])):
            secrets = endpoint.live_secrets(self._clock.now())
            attempt = await self._sender.send(endpoint.url, secrets, delivery.event_id, delivery.payload)
            next_step = rules.after_attempt(
                delivery.event_type, delivery.failures, attempt.status_code, self._clock.now(), random.random()
            )
            # With 410 Gone, the partner's endpoint says that it wants no more events.
            if attempt.status_code == 410:
                async with self._database.transaction() as tx:
                    await self._repository.disable_subscription(tx, subscription_id)
            is_first = await self._repository.record_attempt(delivery, attempt, next_step)
            if next_step.status is DeliveryStatus.FAILED:
                log.warning("webhook failed", subscriptionId=subscription_id, deliveryId=delivery.id)
        return is_first
