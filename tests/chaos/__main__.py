"""`nox -s chaos`: see docs/explanation/chaos.md."""

import argparse
import asyncio
import json
import os
import pickle
import secrets
import shutil
import signal
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import uvloop

from tests.chaos import bugs, network, rig
from tests.chaos.judge import KINDS
from tests.chaos.trial import Plan, Trial
from tests.support import kafka

say = partial(print, flush=True)


async def main(options, folder):
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    plan = Plan(options.seed, options.orders, options.faults, options.rate)
    plan = replace(plan, patience_seconds=options.patience, restore=options.restore)
    say(f"{plan}\nLogs are in {folder}.")
    async with rig.running(folder, small=options.small) as running:
        installation = running.installation
        trial = await Trial(running, plan, say).stock_up()
        if options.plant:
            await bugs.plant(running, options.plant, installation.served)
        result = await trial.run()
    (folder / "result.pickle").write_bytes(pickle.dumps(result))
    lines = (line for served in installation.served for line in served.output.read_text().splitlines())
    alerts = Counter(json.loads(line)["event"] for line in lines if '"alert": true' in line)
    found = dict.fromkeys((*KINDS, "andes check", *["recovery"] * plan.restore), 0) | Counter(
        finding.kind for finding in result.findings
    )
    say(f"\n| Seed {plan.seed}, on {os.cpu_count()} cores | |\n|---|---|")
    for name, figures in (result.figures | {"Alerts": alerts, "Findings": found}).items():
        say(
            f"| {name} | "
            + ("; ".join(f"{label}: {value:,}" for label, value in sorted(figures.items())) or "none")
            + " |"
        )
    for kind in found:
        for finding in [finding for finding in result.findings if finding.kind == kind][:5]:
            say(f"{kind}: {finding.detail}")
    return result.findings


parser = argparse.ArgumentParser(prog="nox -s chaos --")
parser.add_argument("--seed", type=int, default=secrets.randbelow(1_000_000))
parser.add_argument("--orders", type=int, default=30_000, help="how many must be accepted")
parser.add_argument("--faults", type=int, default=150)
parser.add_argument("--rate", type=float, default=Plan.baskets_a_second, help="the most baskets a second")
parser.add_argument("--patience", type=float, default=Plan.patience_seconds, help="seconds for all to finish")
parser.add_argument("--small", action="store_true", help="four processes, and reservations of 30 s")
parser.add_argument("--restore", action="store_true", help="then restore a backup, and run andes recover")
parser.add_argument("--plant", choices=bugs.BUGS, help="a bug that the run should find")
parser.add_argument("--keep", action="store_true", help="keep the logs even if it passes")
given = parser.parse_args()
os.environ["NO_PROXY"] = "127.0.0.1"
work = Path(tempfile.mkdtemp(prefix="andes-chaos-"))
# Maven needs the network, which the run does not have.
kafka.libraries()
with network.isolated():
    findings = uvloop.run(main(given, work))
if findings:
    sys.exit(f"Failed, with --seed {given.seed}. The logs and databases are in {work}.")
if not given.keep:
    shutil.rmtree(work)
say("Passed.")
