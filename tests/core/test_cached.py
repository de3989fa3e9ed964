from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from advisor.core.cached import cached_property


class Meeting:
    def __init__(self, barrier):
        self.barrier = barrier

    @cached_property
    def place(self):
        return self.barrier.wait(timeout=10)


def test_one_objects_slow_property_does_not_hold_up_anothers_and_each_is_kept():
    both = Barrier(2)
    meetings = [Meeting(both), Meeting(both)]
    with ThreadPoolExecutor(2) as pool:
        places = list(pool.map(lambda meeting: meeting.place, meetings))
    assert sorted(places) == [0, 1]
    assert [meeting.place for meeting in meetings] == places
