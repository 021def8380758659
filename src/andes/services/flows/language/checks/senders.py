"""Checks who may start a request, and that each transition has one trigger: a caller, a timer, Andes or none."""

from collections.abc import Collection, Sequence

from andes.services.flows.language.checks.draft import Draft, Part, each, is_broken
from andes.services.flows.language.pointers import Place
from andes.services.flows.language.report import Code, choose, quoted
from andes.services.flows.language.triggers import SYSTEM_EVENTS
from andes.shared.phrases import phrase

# These staff roles may be named as starters although they are not business roles of the catalogue.
_STAFF_STARTERS = frozenset({"SUPPORT", "OPERATOR"})
_TRIGGERS = ("automatic", "after", "system")


def check(draft: Draft) -> None:
    starters = draft.definition.get("startRoles") or []
    _check_roles(draft, starters, ("startRoles",), draft.catalogue.roles | _STAFF_STARTERS)
    for place, transition in each(draft.definition, "transitions"):
        _check_trigger(draft, transition, place)
        _check_roles(draft, transition.get("roles") or [], (*place, "roles"), draft.catalogue.roles)
        if transition.get("system"):
            _check_system_event(draft, transition, place)


def is_for_callers(transition: Part) -> bool:
    return not _triggers(transition)


def _triggers(transition: Part) -> list[str]:
    return [name for name in _TRIGGERS if transition.get(name) not in (None, False)]


def _check_trigger(draft: Draft, transition: Part, place: Place) -> None:
    triggers = _triggers(transition)
    if not triggers:
        if not (transition.get("roles") or any(is_broken(transition, name) for name in ("roles", *_TRIGGERS))):
            message = phrase(
                'Nobody could fire this transition. List its "roles", or add "automatic": true, or an "after".'
            )
            draft.add((*place, "roles"), Code.MISSING_ROLES, message)
        return
    trigger, *surplus = triggers
    if transition.get("notByStarter"):
        surplus.append("notByStarter")
    if trigger == "automatic":
        if "inputSchema" in transition:
            message = phrase('An automatic transition gets no payload. Remove "inputSchema", or "automatic".')
            draft.add((*place, "inputSchema"), Code.AUTOMATIC_WITH_INPUT, message)
        if transition.get("roles"):
            message = phrase('No caller fires an automatic transition. Remove "roles", or "automatic".')
            draft.add((*place, "roles"), Code.AUTOMATIC_WITH_ROLES, message)
    else:
        surplus += [name for name in ("roles", "inputSchema") if transition.get(name)]
    for name in surplus:
        message = phrase(
            'A transition with "{trigger}" cannot have "{name}". Remove one, or make two transitions.',
            trigger=trigger,
            name=name,
        )
        draft.add((*place, name), Code.CONFLICTING_TRIGGERS, message)


def _check_roles(draft: Draft, roles: Sequence[str], place: Place, known: Collection[str]) -> None:
    for index, role in enumerate(roles):
        if role not in known:
            message = phrase(
                "The catalogue has no role {role}. {advice}", role=quoted(role), advice=choose(role, sorted(known))
            )
            draft.add((*place, index), Code.UNKNOWN_ROLE, message)


def _check_system_event(draft: Draft, transition: Part, place: Place) -> None:
    if (event := transition["event"]) is None:
        return
    if event not in SYSTEM_EVENTS:
        message = phrase(
            "Andes sends no event {event}. {advice}", event=quoted(event), advice=choose(event, SYSTEM_EVENTS)
        )
        draft.add((*place, "event"), Code.UNKNOWN_SYSTEM_EVENT, message)
    elif draft.initial_data and not draft.initial_data.field("orderId"):
        message = phrase(
            'Andes sends {event} to the requests about an order. Add "orderId" to the data that starts one.',
            event=event,
        )
        draft.add((*place, "event"), Code.SYSTEM_EVENT_WITHOUT_ORDER, message)
