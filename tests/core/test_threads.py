import os
import subprocess
import sys

import pytest


def printed(script, threads):
    environment = os.environ | {"NUMBA_NUM_THREADS": threads}
    run = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout.strip()


# Every other core is held by a long job while a search makes one call after another.
BUSY_CORES = """
import threading, weakref
from paretoscope.runtime.threads import THREADS, parallel_map

class Brood:
    pass

release, held = threading.Event(), threading.Semaphore(0)
long_job = threading.Thread(
    target=parallel_map, args=(lambda _: (held.release(), release.wait()), range(THREADS))
)
long_job.start()
for _ in range(THREADS):
    held.acquire()
made = [weakref.ref(each) for _ in range(50) for each in parallel_map(lambda _: Brood(), range(4))]
kept = sum(each() is not None for each in made)
release.set()
print(kept)
"""


@pytest.mark.parametrize("threads", ["1", "2", "5"])
def test_outcomes_are_let_go_while_the_other_cores_are_busy(threads):
    assert printed(BUSY_CORES, threads) == "0"


HALTED_STEPS = """
import threading
from paretoscope.runtime.threads import THREADS, Background

reached, halted = threading.Event(), threading.Event()

def count():
    yield 0
    reached.set()
    assert halted.wait(10)
    yield from (1, 2, 3)

background = Background(steps := count(), None)
background.keep_going()
assert THREADS == 1 or reached.wait(10)
background.halt()
halted.set()
background.join()
print(background.latest, *steps)
"""


@pytest.mark.parametrize(("threads", "taken"), [("1", "0 1 2 3"), ("2", "1 2 3")])
def test_steps_in_the_background_can_be_halted_and_the_rest_taken_by_hand(threads, taken):
    assert printed(HALTED_STEPS, threads) == taken


# The other core is held until the first item is under way, and that item ends only with the second.
LATE_CORE = """
import threading
from paretoscope.runtime.threads import Background, parallel_map

begun, both = threading.Event(), threading.Barrier(2, timeout=20)
Background((begun.wait() for _ in range(1)), None).keep_going()
print(parallel_map(lambda item: (begun.set(), both.wait(), item)[2], "ab"))
"""


def test_a_core_that_comes_free_joins_work_that_is_under_way():
    assert printed(LATE_CORE, "2") == "['a', 'b']"
