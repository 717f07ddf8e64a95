"""Timers, and the race between them. A timer is a function that gives one run's CPU seconds."""

import resource
import subprocess
from contextlib import closing

from tests.benchmarks.instances import ENVIRONMENT, Instance, warm_instance

LEAST_ROUNDS, MOST_ROUNDS = 3, 11


def best_of(*timers):
    """Interleaved, so that a noisy spell falls on all alike."""
    rounds = []
    while len(rounds) < _rounds_wanted(seconds_spent=sum(map(sum, rounds))):
        rounds.append([timer() for timer in timers])
    return [min(times) for times in zip(*rounds, strict=True)]


def _rounds_wanted(seconds_spent):
    """A long run averages out its own noise, so it is repeated less often."""
    if seconds_spent < 3:
        return MOST_ROUNDS
    return 5 if seconds_spent < 9 else LEAST_ROUNDS


def warm(invocation, calls=1):
    """A call of a running handler. A very short one needs many `calls` to a run."""
    instance = warm_instance(invocation.handler)
    invocation.check(instance.timed(invocation.event)["reply"])
    return lambda: instance.timed(invocation.event, calls)["seconds"]


def cold(invocation, variables=None):
    """From a fresh process to its first reply."""

    def timer():
        with closing(Instance(invocation.handler, variables)) as instance:
            first = instance.timed(invocation.event)
        invocation.check(first["reply"])
        return first["seconds_since_start"]

    timer()  # writes the bytecode
    return timer


def command_seconds(*command, folder=None):
    """With the processes that it starts."""
    before = _children_seconds()
    ran = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return _children_seconds() - before


def _children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
