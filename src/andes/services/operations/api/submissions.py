"""The routes by which the console's replicas handle a form once, however many times it is sent."""

from andes.platform.http.call import Call
from andes.platform.runtime.clock import Clock
from andes.services.operations.repository.submissions import SubmissionRepository
from andes_contracts import models, routes
from andes_contracts.routes import Reply


class SubmissionsApi(routes.SubmissionsApi[Call]):
    def __init__(self, submissions: SubmissionRepository, clock: Clock) -> None:
        self._submissions = submissions
        self._clock = clock

    async def claim_submission(self, call: Call, *, submission_id: str) -> Reply[models.Submission]:
        actor = call.caller.subject
        if await self._submissions.claim(actor, submission_id, self._clock.now()):
            return Reply(models.Submission(claimed=True))
        return Reply(models.Submission(claimed=False, outcome=await self._submissions.outcome(actor, submission_id)))

    async def finish_submission(self, call: Call, *, submission_id: str, body: models.SubmissionOutcome) -> Reply[None]:
        await self._submissions.finish(call.caller.subject, submission_id, body.outcome)
        return Reply(None, 204)

    async def release_submission(self, call: Call, *, submission_id: str) -> Reply[None]:
        await self._submissions.release(call.caller.subject, submission_id)
        return Reply(None, 204)
