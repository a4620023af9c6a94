import os
import random
import threading
from collections import deque
from functools import partial
from itertools import count

import igraph
import networkx as nx
import psutil
import pytest

import paretoscope as ps
from paretoscope.runtime.workers import Worker
from paretoscope_explorer.runtime import work
from paretoscope_explorer.runtime.jobs import LARGE, once
from tests.app.driving import PATIENCE


def outcome(steps):
    def drain():
        yield (yield from steps)

    return deque(drain(), 1)[0]


def test_a_stopped_job_is_closed_and_not_heard_from_again(state, settle):
    closed, heard = threading.Event(), []

    def endless():
        try:
            yield from count()
        finally:
            closed.set()

    state.jobs.start("endless", endless(), heard.append)
    settle(lambda: heard)
    state.close()
    before = len(heard)
    assert closed.wait(PATIENCE)
    state.frame()
    assert heard == list(range(before))


def test_the_answer_to_a_click_leaves_a_finished_job_to_the_next_frame(state):
    heard = []
    state.jobs.start("quick", once(str, "done"), heard.append)
    state.jobs.wait(PATIENCE)
    assert state.draw() and not heard
    state.frame()
    assert heard == ["done"]


def test_small_jobs_do_not_wait_for_large_ones(state, settle):
    release, heard = threading.Event(), []
    for number in range(os.cpu_count() + 4):
        state.jobs.start(f"large {number}", once(release.wait), heard.append, lane=LARGE)
    state.jobs.start("small", once(str, "done"), heard.append)
    try:
        settle(lambda: heard)
    finally:
        release.set()
    assert heard == ["done"]


def test_a_fault_is_logged_and_told(state, settle, caplog):
    state.jobs.start("faulty", once(divmod, 1, 0), print)
    settle()
    assert "ZeroDivisionError" in state.message
    assert "Traceback" in caplog.text


def test_a_fault_in_hearing_from_a_job_stops_no_other(state, settle):
    heard = []
    state.jobs.start("faulty", once(int), (1).__floordiv__)
    state.jobs.start("sound", once(int), heard.append)
    settle()
    assert "ZeroDivisionError" in state.message
    assert heard == [0]


def test_a_worker_is_reused_and_killed_when_its_call_is_dropped():
    worker = Worker()
    pid = outcome(worker.call(os.getpid))
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        outcome(worker.call(partial(divmod, 1, 0)))
    assert outcome(worker.call(os.getpid)) == pid != os.getpid()
    endless = worker.call(partial(sum, range(10**15)))
    next(endless)
    endless.close()
    assert not psutil.pid_exists(pid)


def test_the_generator_that_the_user_gave_igraph_stays():
    try:
        igraph.set_random_number_generator(random.Random(5))
        untouched = igraph.Graph.Erdos_Renyi(30, m=60).get_edgelist()
        igraph.set_random_number_generator(random.Random(5))
        network = ps.detect(nx.karate_club_graph()).network
        assert dict(filter(None, work.find_peers(network, 0))).keys() == {"Leiden", "Infomap"}
        assert igraph.Graph.Erdos_Renyi(30, m=60).get_edgelist() == untouched
    finally:
        igraph.set_random_number_generator(random)
