from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import httpx

from ... import errors
from ...client import AuthenticatedClient, Client
from ...models.problem import Problem
from ...models.request import Request
from ...models.request_event import RequestEvent
from ...types import UNSET, Response, Unset


def _get_kwargs(
    request_id: str,
    *,
    body: RequestEvent,
    idempotency_key: str | Unset = UNSET,
) -> dict[str, Any]:
    headers: dict[str, Any] = {}
    if not isinstance(idempotency_key, Unset):
        headers["Idempotency-Key"] = idempotency_key

    _kwargs: dict[str, Any] = {
        "method": "post",
        "url": "/v1/requests/{request_id}/events".format(
            request_id=quote(str(request_id), safe=""),
        ),
    }

    _kwargs["json"] = body.to_dict()

    headers["Content-Type"] = "application/json"

    _kwargs["headers"] = headers
    return _kwargs


def _parse_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> Problem | Request | None:
    if response.status_code == 202:
        response_202 = Request.from_dict(response.json())

        return response_202

    if response.status_code == 400:
        response_400 = Problem.from_dict(response.json())

        return response_400

    if response.status_code == 401:
        response_401 = Problem.from_dict(response.json())

        return response_401

    if response.status_code == 403:
        response_403 = Problem.from_dict(response.json())

        return response_403

    if response.status_code == 404:
        response_404 = Problem.from_dict(response.json())

        return response_404

    if response.status_code == 409:
        response_409 = Problem.from_dict(response.json())

        return response_409

    if response.status_code == 413:
        response_413 = Problem.from_dict(response.json())

        return response_413

    if response.status_code == 415:
        response_415 = Problem.from_dict(response.json())

        return response_415

    if response.status_code == 422:
        response_422 = Problem.from_dict(response.json())

        return response_422

    if response.status_code == 429:
        response_429 = Problem.from_dict(response.json())

        return response_429

    if response.status_code == 500:
        response_500 = Problem.from_dict(response.json())

        return response_500

    if response.status_code == 503:
        response_503 = Problem.from_dict(response.json())

        return response_503

    if client.raise_on_unexpected_status:
        raise errors.UnexpectedStatus(response.status_code, response.content)
    else:
        return None


def _build_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> Response[Problem | Request]:
    return Response(
        status_code=HTTPStatus(response.status_code),
        content=response.content,
        headers=response.headers,
        parsed=_parse_response(client=client, response=response),
    )


def sync_detailed(
    request_id: str,
    *,
    client: AuthenticatedClient,
    body: RequestEvent,
    idempotency_key: str | Unset = UNSET,
) -> Response[Problem | Request]:
    """Send an event

     Moves a `WAITING` request on, as when you complete one of its tasks. `INVALID_STATE` means that it
    does not take this event now, and `ACCESS_DENIED` that the event is for another role.

    Args:
        request_id (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a letter
            or digit. It is case-sensitive text: `0017` is not `17`, and `85123A` is not `85123a`.
        idempotency_key (str | Unset): A UUID, bare or in double quotes.
        body (RequestEvent): An event for a request. No `payload` is an empty one.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Problem | Request]
    """

    kwargs = _get_kwargs(
        request_id=request_id,
        body=body,
        idempotency_key=idempotency_key,
    )

    response = client.get_httpx_client().request(
        **kwargs,
    )

    return _build_response(client=client, response=response)


def sync(
    request_id: str,
    *,
    client: AuthenticatedClient,
    body: RequestEvent,
    idempotency_key: str | Unset = UNSET,
) -> Problem | Request | None:
    """Send an event

     Moves a `WAITING` request on, as when you complete one of its tasks. `INVALID_STATE` means that it
    does not take this event now, and `ACCESS_DENIED` that the event is for another role.

    Args:
        request_id (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a letter
            or digit. It is case-sensitive text: `0017` is not `17`, and `85123A` is not `85123a`.
        idempotency_key (str | Unset): A UUID, bare or in double quotes.
        body (RequestEvent): An event for a request. No `payload` is an empty one.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Problem | Request
    """

    return sync_detailed(
        request_id=request_id,
        client=client,
        body=body,
        idempotency_key=idempotency_key,
    ).parsed


async def asyncio_detailed(
    request_id: str,
    *,
    client: AuthenticatedClient,
    body: RequestEvent,
    idempotency_key: str | Unset = UNSET,
) -> Response[Problem | Request]:
    """Send an event

     Moves a `WAITING` request on, as when you complete one of its tasks. `INVALID_STATE` means that it
    does not take this event now, and `ACCESS_DENIED` that the event is for another role.

    Args:
        request_id (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a letter
            or digit. It is case-sensitive text: `0017` is not `17`, and `85123A` is not `85123a`.
        idempotency_key (str | Unset): A UUID, bare or in double quotes.
        body (RequestEvent): An event for a request. No `payload` is an empty one.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Problem | Request]
    """

    kwargs = _get_kwargs(
        request_id=request_id,
        body=body,
        idempotency_key=idempotency_key,
    )

    response = await client.get_async_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


async def asyncio(
    request_id: str,
    *,
    client: AuthenticatedClient,
    body: RequestEvent,
    idempotency_key: str | Unset = UNSET,
) -> Problem | Request | None:
    """Send an event

     Moves a `WAITING` request on, as when you complete one of its tasks. `INVALID_STATE` means that it
    does not take this event now, and `ACCESS_DENIED` that the event is for another role.

    Args:
        request_id (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a letter
            or digit. It is case-sensitive text: `0017` is not `17`, and `85123A` is not `85123a`.
        idempotency_key (str | Unset): A UUID, bare or in double quotes.
        body (RequestEvent): An event for a request. No `payload` is an empty one.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Problem | Request
    """

    return (
        await asyncio_detailed(
            request_id=request_id,
            client=client,
            body=body,
            idempotency_key=idempotency_key,
        )
    ).parsed
