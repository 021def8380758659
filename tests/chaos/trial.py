"""One run: load, faults, the wait for everything to finish, and the verdict."""

import asyncio
import json
import random
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass
from decimal import Decimal
from itertools import count

import aiohttp

from andes.platform.runtime.loops import cancel
from tests.chaos import faults
from tests.chaos.baskets import BASKETS_PER_SCARCE_SKU, PRICE, SOLD_AT_THE_TILL, STORES, Shelves
from tests.chaos.client import Client
from tests.chaos.figures import figures_of
from tests.chaos.judge import FINAL, Evidence, Finding, judge
from tests.chaos.partner import CLIENTS, Inbox
from tests.chaos.restoring import Backup
from tests.chaos.retailer import open_retailer, stock_up
from tests.chaos.shoppers import TIMER_SECONDS, Shoppers
from tests.support.requests import Desk, timed_flow

_SHOPPERS_AT_ONCE = 32
# Past either of these the load slows. Otherwise, on a small machine, most reservations would end before their orders
# were charged, or the orders would be over before the faults.
_MOST_UNDECIDED, _MOST_FAULTS_WAITING = 600, 3


@dataclass(frozen=True)
class Plan:
    seed: int
    # Accepted ones, at least: the load goes on until the last fault is over. Refusals come on top.
    orders: int
    faults: int
    baskets_a_second: float = 100
    longest_fault_seconds: float = 13
    # Long enough for a webhook's second retry.
    patience_seconds: float = 600
    # Whether to go back to a backup afterwards, and recover.
    restore: bool = False


@dataclass
class Result:
    findings: list
    figures: dict
    evidence: Evidence


class Trial:
    def __init__(self, rig, plan, say=print):
        self._rig, self._plan, self._installation = rig, plan, rig.installation
        self._label = f"S{plan.seed}"
        self._shelves = Shelves(self._label, 2 * plan.orders)
        self._began = time.monotonic()
        self._say = lambda text: say(f"{self._seconds():5} s, {self._accepted:6} orders: {text}")
        self._injector, self._inbox, self._backup = faults.Injector(self._say), Inbox(), Backup(rig)
        self._baskets, self._accepted = [], 0
        # What goes on after an order's answer. The task of an order that waits for stock may never end.
        self._later = []

    async def stock_up(self):
        await stock_up(self._installation.simulators, self._shelves)
        await Desk(self._installation.of("flows")).active(timed_flow(f"PT{TIMER_SECONDS}S"))
        return self

    async def run(self):
        installation = self._installation
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(self._inbox.subscribed(installation.of("webhooks")))
            self._client = Client(await stack.enter_async_context(aiohttp.ClientSession()), installation)
            self._retailer = await stack.enter_async_context(
                open_retailer(self._client, self._shelves, installation.systems)
            )
            self._shoppers = Shoppers(self._client, self._inbox, self._retailer)
            stack.push_async_callback(cancel, self._later)
            self._began = time.monotonic()
            await self._trade()
            seconds = {"trading": self._seconds()}
            self._say("all faults are over")
            evidence, findings = await self._settle()
            seconds["settling"] = self._seconds() - seconds["trading"]
            findings += await self._check()
            figures = figures_of(evidence, self._injector, self._client, self._retailer) | {"Seconds": seconds}
            if self._plan.restore and not findings:
                findings, figures["Recovery"] = await self._restore(evidence)
        findings += [Finding("wrong answer", detail) for detail in self._client.wrong_answers]
        return Result(findings, figures, evidence)

    def _seconds(self):
        return round(time.monotonic() - self._began)

    async def _trade(self):
        plan, room, injector = self._plan, asyncio.Semaphore(_SHOPPERS_AT_ONCE), self._injector
        chance, tills = random.Random(plan.seed), defaultdict(asyncio.Event)
        planned = faults.plan(self._rig, chance, plan.faults, plan.longest_fault_seconds)
        due = {plan.orders * number / (plan.faults + 1): fault for number, fault in enumerate(planned, 1)}

        async def buy(basket):
            if basket.scarce_sku:
                await tills[basket.scarce_sku].wait()
            await self._shoppers.order(basket)
            room.release()
            if basket.order_ids:
                self._accepted += 1
                self._later.append(asyncio.create_task(self._shoppers.follow(basket)))

        async with asyncio.TaskGroup() as tasks:
            for number in count():
                if due and self._accepted >= min(due):
                    tasks.create_task(injector.inject(due.pop(min(due))))
                if self._accepted >= plan.orders and injector.done.total() == plan.faults:
                    break
                if plan.restore and not self._backup.since and self._accepted >= plan.orders / 2:
                    tasks.create_task(self._backup.take())
                await room.acquire()
                self._baskets.append(basket := self._shelves.basket(number, chance))
                if (sku := basket.scarce_sku) and sku not in tills:
                    tasks.create_task(
                        self._retailer.sell_at_the_till(sku, sku, STORES[0], SOLD_AT_THE_TILL, tills[sku])
                    )
                tasks.create_task(buy(basket))
                if errand := self._errand(number, chance):
                    tasks.create_task(errand)
                is_behind = self._shoppers.undecided > _MOST_UNDECIDED or injector.waiting > _MOST_FAULTS_WAITING
                await asyncio.sleep(1 / plan.baskets_a_second + 0.2 * is_behind)

    def _errand(self, number, chance):
        """What else the retailer and its partners do, each kind in turn."""
        shelves, retailer, (sku, store) = (
            self._shelves,
            self._retailer,
            chance.choice([*self._shelves.plentiful.items()]),
        )
        if number % 500 == 150:
            return retailer.restock(shelves.scarce_sku_for(number - BASKETS_PER_SCARCE_SKU), store, 4)
        match number % 50:
            case 5 | 30:
                return retailer.sell_at_the_till(f"{self._label}-{number}", sku, store, chance.randint(1, 3))
            case 15:
                return self._shoppers.abandon_a_hold(sku)
            case 25:
                return self._shoppers.start_a_timer(chance.choice((None, chance.uniform(1, TIMER_SECONDS + 1))))
            case 40:
                price = PRICE + 10 * chance.randint(1, 99)
                return retailer.reprice(chance.choice(shelves.repriced), price, as_promotion=number % 100 == 40)

    async def _settle(self, judge=judge):
        deadline = time.monotonic() + self._plan.patience_seconds
        # The evidence of a long run is costly to read, so there is no look while many orders are clearly under way.
        while self._shoppers.undecided > _MOST_UNDECIDED / 4 and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(1)
        while True:
            began = time.monotonic()
            for task in filter(asyncio.Task.done, self._later):
                task.result()
            evidence = await self._evidence()
            findings = list(judge(evidence))
            if not findings or any(finding.kind in FINAL for finding in findings) or began > deadline:
                return evidence, findings
            self._say(
                f"waiting for {dict(Counter(finding.kind for finding in findings))}, such as {findings[0].detail:.150}"
            )
            await asyncio.sleep(max(3, 2 * (time.monotonic() - began)))

    async def _evidence(self):
        client, simulators, webhooks = self._client, self._installation.simulators, list(self._inbox.webhooks)
        ledger, oms_orders = await simulators.charges(), await simulators.oms_orders()
        # One that changes between pages must not count twice.
        orders, requests = {}, {}
        for name in CLIENTS:
            requests |= {each["requestId"]: each for each in await client.all("flows", "/v1/requests", name)}
            for order in await client.all("orders", "/v1/orders", name):
                is_waiting = order["status"] == "AWAITING_STOCK"
                whole = is_waiting and (await client.call("orders", "GET", order["links"]["self"], name)).body
                orders[order["orderId"]] = whole or order
        levels = await client.all("inventory", "/v1/stock/changes", "shop")
        _, listed = await client.call("pricing", "GET", "/v1/prices", "shop", sku=self._shelves.repriced)
        # An installation can go through several trials.
        earlier = {key for key, order in orders.items() if not order["externalOrderId"].startswith(f"{self._label}-")}
        lists = (orders.values(), ledger, oms_orders, requests.values())
        return Evidence(
            self._baskets,
            self._retailer.stock,
            {(level["sku"], level["storeId"]): level["available"] for level in levels},
            self._retailer.prices,
            {item["sku"]: Decimal(item["unitPrice"]) for item in listed["items"]},
            *([item for item in items if item.get("orderId") not in earlier] for items in lists),
            self._shoppers.timed_requests,
            webhooks,
        )

    async def _check(self):
        checked = await self._installation.command("check", "--full", "--json", patience=1800)
        if checked.returncode == 0:
            return []
        broken = [v for v in json.loads(checked.stdout or "{}").get("invariants", []) if not v["ok"]]
        details = [f"{v['name']}: {(v['violations'] or [v['unknown']])[0]}" for v in broken] or [checked.stderr]
        return [Finding("andes check", detail) for detail in details]

    async def _restore(self, before):
        self._say("going back to the backup")
        findings, figures = await self._backup.restore_and_recover(self._say)
        await self._backup.order_again(self._shoppers, before)
        _, differences = await self._settle(lambda after: self._backup.compare(before, after))
        return findings + differences + await self._check(), figures
