import signal
import time
from threading import Event

import pytest

from cardhall_tournament.stop import in_thread, wait_for_any


@pytest.mark.quick
def test_a_wait_heeds_a_signal_that_another_thread_took():
    heeded = Event()

    def take_the_signal():
        time.sleep(0.2)  # So that the main thread is waiting.
        signal.raise_signal(signal.SIGUSR1)
        return heeded.wait(20)

    before = signal.signal(signal.SIGUSR1, lambda *_: heeded.set())
    try:
        wait_for_any([thread := in_thread(take_the_signal)])
    finally:
        signal.signal(signal.SIGUSR1, before)
    assert thread.result()
