from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import httpx

from ... import errors
from ...client import AuthenticatedClient, Client
from ...models.problem import Problem
from ...models.subscription_with_secret import SubscriptionWithSecret
from ...types import UNSET, Response, Unset


def _get_kwargs(
    subscription_id: str,
    *,
    idempotency_key: str | Unset = UNSET,
) -> dict[str, Any]:
    headers: dict[str, Any] = {}
    if not isinstance(idempotency_key, Unset):
        headers["Idempotency-Key"] = idempotency_key

    _kwargs: dict[str, Any] = {
        "method": "post",
        "url": "/v1/webhooks/subscriptions/{subscription_id}/rotate-secret".format(
            subscription_id=quote(str(subscription_id), safe=""),
        ),
    }

    _kwargs["headers"] = headers
    return _kwargs


def _parse_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> Problem | SubscriptionWithSecret | None:
    if response.status_code == 200:
        response_200 = SubscriptionWithSecret.from_dict(response.json())

        return response_200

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
    subscription_id: str,
    *,
    client: AuthenticatedClient,
    idempotency_key: str | Unset = UNSET,
) -> Response[Problem | SubscriptionWithSecret]:
    """Rotate the secret

     Makes a new secret. For 24 hours each delivery is signed with the old one too, so you can switch at
    any time within them. At most 5 secrets are live at once; past that, the oldest ends early.

    Args:
        subscription_id (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a
            letter or digit. It is case-sensitive text: `0017` is not `17`, and `85123A` is not
            `85123a`.
        idempotency_key (str | Unset): A UUID, bare or in double quotes.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Problem | SubscriptionWithSecret]
    """

    kwargs = _get_kwargs(
        subscription_id=subscription_id,
        idempotency_key=idempotency_key,
    )

    response = client.get_httpx_client().request(
        **kwargs,
    )

    return _build_response(client=client, response=response)


def sync(
    subscription_id: str,
    *,
    client: AuthenticatedClient,
    idempotency_key: str | Unset = UNSET,
) -> Problem | SubscriptionWithSecret | None:
    """Rotate the secret

     Makes a new secret. For 24 hours each delivery is signed with the old one too, so you can switch at
    any time within them. At most 5 secrets are live at once; past that, the oldest ends early.

    Args:
        subscription_id (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a
            letter or digit. It is case-sensitive text: `0017` is not `17`, and `85123A` is not
            `85123a`.
        idempotency_key (str | Unset): A UUID, bare or in double quotes.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Problem | SubscriptionWithSecret
    """

    return sync_detailed(
        subscription_id=subscription_id,
        client=client,
        idempotency_key=idempotency_key,
    ).parsed


async def asyncio_detailed(
    subscription_id: str,
    *,
    client: AuthenticatedClient,
    idempotency_key: str | Unset = UNSET,
) -> Response[Problem | SubscriptionWithSecret]:
    """Rotate the secret

     Makes a new secret. For 24 hours each delivery is signed with the old one too, so you can switch at
    any time within them. At most 5 secrets are live at once; past that, the oldest ends early.

    Args:
        subscription_id (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a
            letter or digit. It is case-sensitive text: `0017` is not `17`, and `85123A` is not
            `85123a`.
        idempotency_key (str | Unset): A UUID, bare or in double quotes.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Problem | SubscriptionWithSecret]
    """

    kwargs = _get_kwargs(
        subscription_id=subscription_id,
        idempotency_key=idempotency_key,
    )

    response = await client.get_async_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


async def asyncio(
    subscription_id: str,
    *,
    client: AuthenticatedClient,
    idempotency_key: str | Unset = UNSET,
) -> Problem | SubscriptionWithSecret | None:
    """Rotate the secret

     Makes a new secret. For 24 hours each delivery is signed with the old one too, so you can switch at
    any time within them. At most 5 secrets are live at once; past that, the oldest ends early.

    Args:
        subscription_id (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a
            letter or digit. It is case-sensitive text: `0017` is not `17`, and `85123A` is not
            `85123a`.
        idempotency_key (str | Unset): A UUID, bare or in double quotes.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Problem | SubscriptionWithSecret
    """

    return (
        await asyncio_detailed(
            subscription_id=subscription_id,
            client=client,
            idempotency_key=idempotency_key,
        )
    ).parsed
