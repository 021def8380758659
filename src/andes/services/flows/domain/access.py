"""What a caller may see of a request, and in which roles. The edge has already checked their scope or staff role."""

from andes.services.flows.domain.request import PARTNER, Request
from andes.services.flows.language.engine import Flow, Transition
from andes.shared.caller import Caller
from andes.shared.problems import Problem
from andes_contracts.problems import Code

PRIVACY_OFFICER = "PRIVACY_OFFICER"


def business_roles(caller: Caller) -> frozenset[str]:
    """A partner is never staff, and staff are never the partner, whatever roles their tokens list."""
    return frozenset({PARTNER}) if caller.partner_id else caller.roles - {PARTNER}


def starting_role(flow: Flow, caller: Caller) -> str | None:
    """The role in which the caller may start this flow, if there is one."""
    return min(business_roles(caller) & flow.start_roles, default=None)


def is_starter(request: Request, caller: Caller) -> bool:
    return caller.partner_id is None and caller.subject == request.started_by


def needs_someone_else(request: Request, transition: Transition, caller: Caller) -> bool:
    return transition.not_by_starter and is_starter(request, caller)


def visible(request: Request | None, caller: Caller) -> Request:
    if request is None or caller.partner_id not in (None, request.partner_id):
        raise Problem(Code.NOT_FOUND)
    return request


def is_participant(request: Request, caller: Caller) -> bool:
    """The request's partner, and staff who have a role in its flow, may see its data and documents."""
    return caller.partner_id == request.partner_id or not business_roles(caller).isdisjoint(request.roles)
