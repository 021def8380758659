import asyncio
from datetime import timedelta

import pytest

from andes.platform import jobs
from andes.platform.db.database import open_database
from andes.platform.runtime.loops import Backoff, in_background
from andes.platform.telemetry.trace import Trace
from tests.support.waiting import eventually


@pytest.fixture
async def database(dsns):
    async with open_database("oms", dsns["oms"]) as opened:
        yield opened


@pytest.fixture
def working(database, clock, monkeypatch):
    def start(handler, workers=1, at_once=4):
        backoff = Backoff(longest=timedelta(hours=1), first=timedelta(minutes=1))
        loops = {str(n): jobs.Worker(database, clock, "kind", handler, backoff, at_once).run for n in range(workers)}
        return in_background(loops, clock)

    return start


async def schedule(database, due, *keys):
    async with database.transaction() as tx:
        for key in keys:
            await jobs.schedule(tx, "kind", key, due)


async def none_left(database):
    return await database.value("SELECT count(*) = 0 FROM jobs")


async def test_several_workers_run_each_job_once_within_their_limit(database, clock, working, monkeypatch):
    monkeypatch.setattr(jobs, "POLL", timedelta(hours=1))
    done, running, most = [], set(), 0

    async def handler(job):
        nonlocal most
        running.add(job.key)
        most = max(most, len(running))
        await database.execute("SELECT")
        running.remove(job.key)
        done.append(int(job.key))

    await schedule(database, clock.now(), *map(str, range(100)))
    async with working(handler, workers=2, at_once=3):
        await eventually(lambda: none_left(database))
    assert sorted(done) == list(range(100))
    assert 1 < most <= 6


async def test_a_timer_waits_for_its_time_and_failures_wait_longer_each_time(database, clock, working):
    times, start = [], clock.now()

    async def handler(job):
        times.append(clock.now())
        if job.failures < 3:
            raise RuntimeError

    await schedule(database, start + timedelta(minutes=30), "a")
    async with working(handler):
        for attempt in range(4):
            due = await eventually(lambda n=attempt: database.value("SELECT due_at FROM jobs WHERE failures = $1", n))
            clock.skip(seconds=(due - clock.now()).total_seconds())
        await eventually(lambda: none_left(database))
    waits = [(later - earlier) / timedelta(minutes=1) for earlier, later in zip([start, *times], times, strict=False)]
    assert all(0.75 * full <= wait < full + 0.5 for wait, full in zip(waits, [30, 1, 2, 4], strict=True))


async def test_a_job_scheduled_while_it_runs_runs_again(database, clock, working):
    runs = []

    async def handler(job):
        runs.append(job.key)
        if len(runs) == 1:
            await schedule(database, clock.now(), job.key)

    await schedule(database, clock.now(), "a")
    async with working(handler):
        await eventually(lambda: none_left(database))
    assert runs == ["a", "a"]


async def test_a_running_job_keeps_its_lease_and_a_dead_workers_job_is_taken_over(database, clock, working):
    runs = []

    async def hang(job):
        runs.append(job.key)
        await asyncio.Event().wait()

    await schedule(database, clock.now(), "a")
    async with working(hang):
        await eventually(lambda: runs)
        clock.skip(minutes=1)
        await eventually(lambda: database.value("SELECT leased_until > $1 FROM jobs", clock.now()))
    async with working(hang):
        await eventually(lambda: clock.skip(seconds=2) or runs == ["a", "a"])


async def take_over(database):
    """What another worker does once the lease has ended, and then what scheduling the job again does."""
    sql = (
        "UPDATE jobs SET latest_run = gen_random_uuid(), run = NULL, leased_until = leased_until + '1 day' RETURNING *"
    )
    return await database.row(sql)


async def test_a_run_whose_job_was_taken_over_is_stopped_and_the_others_go_on(database, clock, working):
    running = set()

    async def hang(job):
        running.add(job.key)
        try:
            await asyncio.Event().wait()
        finally:
            running.remove(job.key)

    await schedule(database, clock.now(), "a")
    async with working(hang):
        await eventually(lambda: running)
        taken = await take_over(database)
        await schedule(database, clock.now(), "b")
        await eventually(lambda: "b" in running)
        await eventually(lambda: clock.skip(seconds=2) or running == {"b"})
        assert await database.row("SELECT * FROM jobs WHERE key = 'a'") == taken


@pytest.mark.parametrize("fails", [False, True])
async def test_the_end_of_a_run_that_was_taken_over_leaves_the_new_runs_lease_alone(database, clock, working, fails):
    taken = []

    async def handler(job):
        if job.key == "a":
            taken.append(await take_over(database))
            if fails:
                raise RuntimeError

    await schedule(database, clock.now(), "a")
    # With room for one job, the second starts only when the first has wholly ended.
    async with working(handler, at_once=1):
        await eventually(lambda: taken)
        await schedule(database, clock.now(), "b")
        await eventually(lambda: database.value("SELECT count(*) = 1 FROM jobs"))
    assert await database.fetch("SELECT * FROM jobs") == taken


async def test_in_a_batch_the_later_job_with_a_key_replaces_the_earlier_and_each_keeps_its_trace(database, clock):
    now, later = clock.now(), clock.now() + timedelta(hours=1)
    batch = [("a", now, "first"), ("b", now, "second"), ("a", later, "third")]
    async with database.transaction() as tx:
        await jobs.schedule_all(tx, "kind", [jobs.NewJob(key, due, Trace(name, "parent")) for key, due, name in batch])
    rows = await database.fetch("SELECT key, due_at, trace[1] FROM jobs ORDER BY key")
    assert list(map(tuple, rows)) == [("a", later, "third"), ("b", now, "second")]
