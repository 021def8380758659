"""Checks that each output of a decision leads to a state, and that exactly one rule applies under UNIQUE."""

from collections.abc import Iterable
from itertools import islice

from andes.services.flows.language import pointers
from andes.services.flows.language.budget import Budget
from andes.services.flows.language.checks import expressions
from andes.services.flows.language.checks.coverage import Coverage, Witness
from andes.services.flows.language.checks.domains import Origins
from andes.services.flows.language.checks.draft import Draft, Part, each, is_broken, lacks
from andes.services.flows.language.checks.updates import Writes
from andes.services.flows.language.conditions import condition, is_missing
from andes.services.flows.language.pointers import Place
from andes.services.flows.language.report import Code, quoted
from andes.services.flows.language.scope import Scope
from andes.shared.phrases import Phrase, joined, phrase

# These budgets allow about a second and a half of search in all, of which one decision may take a third.
_STEPS = 9_000_000
_STEPS_FOR_ONE = 3_000_000


def check(draft: Draft, transitions: Iterable[tuple[Part, Place, Scope]], writes: Writes) -> None:
    searches = []
    for transition, at, scope in transitions:
        if not (decision := transition.get("decision")):
            continue
        _check_targets(draft, transition, at)
        conditions = {
            int(place[-1]): condition(rule["when"], scope)
            for place, rule in each(decision, "rules", (*at, "decision"))
            if rule["when"] and expressions.check(draft, rule["when"], (*place, "when"), scope)
        }
        if decision["hitPolicy"] == "UNIQUE" and conditions and not lacks(transition, "updates"):
            searches.append((decision, (*at, "decision"), conditions, Origins(draft, transition, scope, writes)))
    # The searches run last, since they may use up the budget for patterns, and a valid literal would then be refused.
    left = _STEPS
    for decision, place, conditions, origins in searches:
        budget = Budget(allowed := min(left, _STEPS_FOR_ONE))
        coverage = Coverage(conditions, origins, budget)
        for earlier, later, witness in coverage.overlaps():
            message = phrase(
                'Rules {earlier} and {later} both match {when}. Narrow one, or use "FIRST".',
                earlier=earlier,
                later=later,
                when=_when(witness),
            )
            draft.add((*place, "rules", later), Code.RULES_OVERLAP, message)
        if "default" not in decision and len(conditions) == len(decision["rules"]) and (gap := coverage.gap()):
            draft.add(
                place, Code.RULES_GAP, phrase('No rule matches {when}. Add a rule, or a "default".', when=_when(gap))
            )
        left -= allowed - budget.left


def _check_targets(draft: Draft, transition: Part, at: Place) -> None:
    decision, targets = transition["decision"], transition.get("targets")
    if targets is None:
        return
    outputs = [((*place, "output"), rule["output"]) for place, rule in each(decision, "rules", (*at, "decision"))]
    outputs.append(((*at, "decision", "default"), decision.get("default")))
    for place, output in outputs:
        if output is not None and output not in targets:
            draft.add(
                place,
                Code.OUTPUT_WITHOUT_TARGET,
                phrase('{output} leads nowhere. Add it to "targets".', output=quoted(output)),
            )
    if not lacks(decision, "rules", "output") and not is_broken(decision, "default"):
        for name in sorted(targets.keys() - {output for _, output in outputs}):
            message = phrase("No rule or default gives {name}. Remove this target, or add a rule.", name=quoted(name))
            draft.add((*at, "targets", name), Code.TARGET_WITHOUT_OUTPUT, message)


def _when(witness: Witness) -> Phrase:
    facts = [_fact(quoted(pointers.render(path))[1:-1], value) for path, value in islice(witness.items(), 20)]
    words = [word for fact in facts for word in (phrase("and"), fact)][1:]
    return phrase("when {facts}", facts=joined([*words, "..." if len(witness) > 20 else None]))


def _fact(field: str, value: object) -> Phrase:
    if is_missing(value):
        return phrase("{field} is missing", field=field)
    return phrase("{field} is {value}", field=field, value=quoted(value))
