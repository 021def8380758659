from http import HTTPStatus
from typing import Any

import httpx

from ... import errors
from ...client import AuthenticatedClient, Client
from ...models.problem import Problem
from ...models.subscription_request import SubscriptionRequest
from ...models.subscription_with_secret import SubscriptionWithSecret
from ...types import UNSET, Response, Unset


def _get_kwargs(
    *,
    body: SubscriptionRequest,
    idempotency_key: str | Unset = UNSET,
) -> dict[str, Any]:
    headers: dict[str, Any] = {}
    if not isinstance(idempotency_key, Unset):
        headers["Idempotency-Key"] = idempotency_key

    _kwargs: dict[str, Any] = {
        "method": "post",
        "url": "/v1/webhooks/subscriptions",
    }

    _kwargs["json"] = body.to_dict()

    headers["Content-Type"] = "application/json"

    _kwargs["headers"] = headers
    return _kwargs


def _parse_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> Problem | SubscriptionWithSecret | None:
    if response.status_code == 201:
        response_201 = SubscriptionWithSecret.from_dict(response.json())

        return response_201

    if response.status_code == 400:
        response_400 = Problem.from_dict(response.json())

        return response_400

    if response.status_code == 401:
        response_401 = Problem.from_dict(response.json())

        return response_401

    if response.status_code == 403:
        response_403 = Problem.from_dict(response.json())

        return response_403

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
) -> Response[Problem | SubscriptionWithSecret]:
    return Response(
        status_code=HTTPStatus(response.status_code),
        content=response.content,
        headers=response.headers,
        parsed=_parse_response(client=client, response=response),
    )


def sync_detailed(
    *,
    client: AuthenticatedClient,
    body: SubscriptionRequest,
    idempotency_key: str | Unset = UNSET,
) -> Response[Problem | SubscriptionWithSecret]:
    """Subscribe to events

     Each event of these types, for your own orders, is posted to `url` at least once and signed as
    Standard Webhooks says. Keep `secret`: it is shown only in this reply. You may have 20
    subscriptions.

    Only a 2xx within 15 seconds counts as delivered, and redirects are not followed. Anything else is
    retried
    after about 5 s, 5 min, 30 min, 2 h, 5 h, 10 h, 14 h, 20 h and 24 h; then the delivery is `FAILED`.
    A 410
    disables the subscription. At most 8 requests are open to one subscription at a time.

    The URL must be HTTPS and lead to a public address, unless the retailer has allowed yours. The
    sandbox
    also takes HTTP, and loopback.

    Args:
        idempotency_key (str | Unset): A UUID, bare or in double quotes.
        body (SubscriptionRequest): Where to send which events.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Problem | SubscriptionWithSecret]
    """

    kwargs = _get_kwargs(
        body=body,
        idempotency_key=idempotency_key,
    )

    response = client.get_httpx_client().request(
        **kwargs,
    )

    return _build_response(client=client, response=response)


def sync(
    *,
    client: AuthenticatedClient,
    body: SubscriptionRequest,
    idempotency_key: str | Unset = UNSET,
) -> Problem | SubscriptionWithSecret | None:
    """Subscribe to events

     Each event of these types, for your own orders, is posted to `url` at least once and signed as
    Standard Webhooks says. Keep `secret`: it is shown only in this reply. You may have 20
    subscriptions.

    Only a 2xx within 15 seconds counts as delivered, and redirects are not followed. Anything else is
    retried
    after about 5 s, 5 min, 30 min, 2 h, 5 h, 10 h, 14 h, 20 h and 24 h; then the delivery is `FAILED`.
    A 410
    disables the subscription. At most 8 requests are open to one subscription at a time.

    The URL must be HTTPS and lead to a public address, unless the retailer has allowed yours. The
    sandbox
    also takes HTTP, and loopback.

    Args:
        idempotency_key (str | Unset): A UUID, bare or in double quotes.
        body (SubscriptionRequest): Where to send which events.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Problem | SubscriptionWithSecret
    """

    return sync_detailed(
        client=client,
        body=body,
        idempotency_key=idempotency_key,
    ).parsed


async def asyncio_detailed(
    *,
    client: AuthenticatedClient,
    body: SubscriptionRequest,
    idempotency_key: str | Unset = UNSET,
) -> Response[Problem | SubscriptionWithSecret]:
    """Subscribe to events

     Each event of these types, for your own orders, is posted to `url` at least once and signed as
    Standard Webhooks says. Keep `secret`: it is shown only in this reply. You may have 20
    subscriptions.

    Only a 2xx within 15 seconds counts as delivered, and redirects are not followed. Anything else is
    retried
    after about 5 s, 5 min, 30 min, 2 h, 5 h, 10 h, 14 h, 20 h and 24 h; then the delivery is `FAILED`.
    A 410
    disables the subscription. At most 8 requests are open to one subscription at a time.

    The URL must be HTTPS and lead to a public address, unless the retailer has allowed yours. The
    sandbox
    also takes HTTP, and loopback.

    Args:
        idempotency_key (str | Unset): A UUID, bare or in double quotes.
        body (SubscriptionRequest): Where to send which events.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Problem | SubscriptionWithSecret]
    """

    kwargs = _get_kwargs(
        body=body,
        idempotency_key=idempotency_key,
    )

    response = await client.get_async_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


async def asyncio(
    *,
    client: AuthenticatedClient,
    body: SubscriptionRequest,
    idempotency_key: str | Unset = UNSET,
) -> Problem | SubscriptionWithSecret | None:
    """Subscribe to events

     Each event of these types, for your own orders, is posted to `url` at least once and signed as
    Standard Webhooks says. Keep `secret`: it is shown only in this reply. You may have 20
    subscriptions.

    Only a 2xx within 15 seconds counts as delivered, and redirects are not followed. Anything else is
    retried
    after about 5 s, 5 min, 30 min, 2 h, 5 h, 10 h, 14 h, 20 h and 24 h; then the delivery is `FAILED`.
    A 410
    disables the subscription. At most 8 requests are open to one subscription at a time.

    The URL must be HTTPS and lead to a public address, unless the retailer has allowed yours. The
    sandbox
    also takes HTTP, and loopback.

    Args:
        idempotency_key (str | Unset): A UUID, bare or in double quotes.
        body (SubscriptionRequest): Where to send which events.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Problem | SubscriptionWithSecret
    """

    return (
        await asyncio_detailed(
            client=client,
            body=body,
            idempotency_key=idempotency_key,
        )
    ).parsed
