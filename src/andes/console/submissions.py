"""Handles a form once, however many times it is sent, and gives each copy the same answer.

A double click sends two copies, and the browser shows the answer to the second. They may reach different replicas, so
the first claims the submission at the API, and the second waits there for its outcome.
"""

import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta

import structlog
from starlette.responses import RedirectResponse, Response

from andes.console.api_client import ApiError
from andes.console.cookies import Cookies
from andes.console.page_request import PageRequest
from andes.shared.errors import Unavailable
from andes.shared.translation import _
from andes_contracts import models

log = structlog.get_logger()
_OUTCOME_LASTS = timedelta(days=1)
# A copy waits about half a minute in all.
_PAUSES_SECONDS = (0.05, 0.1, 0.2, 0.4, 0.8, *[2] * 15)
_NO_ANSWER = (ApiError, Unavailable)


async def handle_once(
    page_request: PageRequest, cookies: Cookies, handle: Callable[[], Awaitable[Response]]
) -> Response:
    submission = _Submission(page_request, cookies)
    try:
        state = await submission.claim()
    except _NO_ANSWER as error:
        # Staff must still be able to work on tasks and flows while the operations service is down.
        log.warning("a form is handled without a claim", error=error)
        return await handle()
    with suppress(*_NO_ANSWER):
        for pause in _PAUSES_SECONDS:
            if state.claimed or state.outcome:
                break
            await asyncio.sleep(pause)
            state = await submission.claim()
    if not state.claimed:
        return submission.replay(state.outcome)
    response = None
    try:
        return (response := await handle())
    finally:
        with suppress(*_NO_ANSWER):
            await submission.finish(response)


class _Submission:
    def __init__(self, page_request: PageRequest, cookies: Cookies) -> None:
        self._page_request = page_request
        self._api = page_request.api
        self._cookies = cookies
        # The fields include the id of the page that had the form. So the same form on a page that was loaded again,
        # or with another answer in it, is another submission.
        form = page_request.form
        sent = json.dumps([page_request.request.url.path, form.fields], sort_keys=True).encode()
        self._id = hashlib.sha256(sent + (form.upload.content if form.upload else b"")).hexdigest()

    async def claim(self) -> models.Submission:
        return await self._api.read(models.Submission, "claimSubmission", submissionId=self._id)

    async def finish(self, response: Response | None) -> None:
        """Stores the outcome if it is a redirect, as after any change. Other replies may hold personal data."""
        if isinstance(response, RedirectResponse):
            outcome = [response.headers["location"], self._page_request.next_notice]
            body = {"outcome": self._cookies.seal("outcome", outcome, _OUTCOME_LASTS)}
            await self._api.call("finishSubmission", submissionId=self._id, body=body)
        else:
            await self._api.call("releaseSubmission", submissionId=self._id)

    def replay(self, sealed: str | None) -> Response:
        if outcome := self._cookies.unseal("outcome", sealed or ""):
            location, self._page_request.next_notice = outcome
            return RedirectResponse(location, 303)
        notice = _("This form was already sent. It may have done what you asked, so look before you try again.")
        return self._page_request.back(notice, "bad")
