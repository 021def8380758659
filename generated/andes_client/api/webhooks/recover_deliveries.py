from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import httpx

from ... import errors
from ...client import AuthenticatedClient, Client
from ...models.problem import Problem
from ...models.recovery import Recovery
from ...models.recovery_request import RecoveryRequest
from ...types import Response


def _get_kwargs(
    subscription_id: str,
    *,
    body: RecoveryRequest,
) -> dict[str, Any]:
    headers: dict[str, Any] = {}

    _kwargs: dict[str, Any] = {
        "method": "post",
        "url": "/v1/webhooks/subscriptions/{subscription_id}/recover".format(
            subscription_id=quote(str(subscription_id), safe=""),
        ),
    }

    _kwargs["json"] = body.to_dict()

    headers["Content-Type"] = "application/json"

    _kwargs["headers"] = headers
    return _kwargs


def _parse_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> Problem | Recovery | None:
    if response.status_code == 202:
        response_202 = Recovery.from_dict(response.json())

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

    if response.status_code == 413:
        response_413 = Problem.from_dict(response.json())

        return response_413

    if response.status_code == 415:
        response_415 = Problem.from_dict(response.json())

        return response_415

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
) -> Response[Problem | Recovery]:
    return Response(
        status_code=HTTPStatus(response.status_code),
        content=response.content,
        headers=response.headers,
        parsed=_parse_response(client=client, response=response),
    )


def sync_detailed(
    subscription_id: str,
    *,
    client: AuthenticatedClient,
    body: RecoveryRequest,
) -> Response[Problem | Recovery]:
    """Recover after an outage

     Sends again, now, every event since that time which has not been delivered, and enables the
    subscription if a 410 had disabled it. Events from while it was disabled are included.

    Args:
        subscription_id (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a
            letter or digit. It is case-sensitive text: `0017` is not `17`, and `85123A` is not
            `85123a`.
        body (RecoveryRequest): From when to recover.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Problem | Recovery]
    """

    kwargs = _get_kwargs(
        subscription_id=subscription_id,
        body=body,
    )

    response = client.get_httpx_client().request(
        **kwargs,
    )

    return _build_response(client=client, response=response)


def sync(
    subscription_id: str,
    *,
    client: AuthenticatedClient,
    body: RecoveryRequest,
) -> Problem | Recovery | None:
    """Recover after an outage

     Sends again, now, every event since that time which has not been delivered, and enables the
    subscription if a 410 had disabled it. Events from while it was disabled are included.

    Args:
        subscription_id (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a
            letter or digit. It is case-sensitive text: `0017` is not `17`, and `85123A` is not
            `85123a`.
        body (RecoveryRequest): From when to recover.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Problem | Recovery
    """

    return sync_detailed(
        subscription_id=subscription_id,
        client=client,
        body=body,
    ).parsed


async def asyncio_detailed(
    subscription_id: str,
    *,
    client: AuthenticatedClient,
    body: RecoveryRequest,
) -> Response[Problem | Recovery]:
    """Recover after an outage

     Sends again, now, every event since that time which has not been delivered, and enables the
    subscription if a 410 had disabled it. Events from while it was disabled are included.

    Args:
        subscription_id (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a
            letter or digit. It is case-sensitive text: `0017` is not `17`, and `85123A` is not
            `85123a`.
        body (RecoveryRequest): From when to recover.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Problem | Recovery]
    """

    kwargs = _get_kwargs(
        subscription_id=subscription_id,
        body=body,
    )

    response = await client.get_async_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


async def asyncio(
    subscription_id: str,
    *,
    client: AuthenticatedClient,
    body: RecoveryRequest,
) -> Problem | Recovery | None:
    """Recover after an outage

     Sends again, now, every event since that time which has not been delivered, and enables the
    subscription if a 410 had disabled it. Events from while it was disabled are included.

    Args:
        subscription_id (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a
            letter or digit. It is case-sensitive text: `0017` is not `17`, and `85123A` is not
            `85123a`.
        body (RecoveryRequest): From when to recover.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Problem | Recovery
    """

    return (
        await asyncio_detailed(
            subscription_id=subscription_id,
            client=client,
            body=body,
        )
    ).parsed
