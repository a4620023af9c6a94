import gc
import weakref

from paretoscope_explorer.runtime import memory
from paretoscope_explorer.state import State


def test_a_tab_that_was_open_when_the_heap_was_frozen_is_freed_too():
    state = State()
    gone = weakref.ref(state)
    gc.freeze()
    try:
        state.close()
        del state
        gc.collect()
        assert gone() is not None
        memory.release()
        assert gone() is None and gc.get_freeze_count()
    finally:
        gc.unfreeze()
