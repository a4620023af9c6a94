import os
import subprocess
import sys

FIRST_RUN = """
import networkx as nx
from numba.core import event

import paretoscope as ps
from paretoscope import layout
from paretoscope.objectives import kernels
from paretoscope.compiling import EXPLORING, compile_kernels, uncompiled

assert uncompiled(EXPLORING) == list(EXPLORING)
compile_kernels(EXPLORING)
assert kernels.score_rows.stats.cache_hits, "This process did the helper's part."
assert uncompiled(EXPLORING) == []
with event.install_recorder("numba:compile") as compiled:
    for weight in (False, "weight"):
        network = ps.read(nx.les_miserables_graph(), weight=weight)
        ps.detect(network)
        layout.positions(network)
assert not compiled.buffer, {each.data["dispatcher"] for _, each in compiled.buffer}
"""


def test_helpers_compile_just_what_real_runs_call(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_NUM_THREADS": "2"}
    run = subprocess.run([sys.executable, "-c", FIRST_RUN], env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_a_search_gives_the_same_with_compiling_switched_off():
    script = "import paretoscope as ps; print(next(ps.evolve(ps.example('karate'))).front)"
    plain, compiled = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"NUMBA_DISABLE_JIT": off})
        for off in "10"
    )
    assert plain == compiled
