import os
import subprocess
import sys

import pytest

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
assert kept == 0, kept
"""


@pytest.mark.parametrize("threads", ["1", "2", "5"])
def test_outcomes_are_let_go_while_the_other_cores_are_busy(threads):
    environment = os.environ | {"NUMBA_NUM_THREADS": threads}
    run = subprocess.run([sys.executable, "-c", BUSY_CORES], env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
