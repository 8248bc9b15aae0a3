"""What is remembered is bounded, and belongs to one owner."""

import weakref

import numpy as np

from indexer.model.memory import remembered


class Owner:
    made = 0

    @remembered(1)
    def pair(self, number):
        self.made += 1
        return np.full(10_000, number, np.int64), None


def test_an_answer_is_worked_out_once_for_each_owner():
    one, other = Owner(), Owner()
    assert [owner.pair(number)[0][0] for owner in (one, other) for number in (1, 2, 1)] == [1, 2, 1] * 2
    assert (one.made, other.made) == (2, 2)


def test_old_answers_make_room_and_a_dropped_owner_takes_its_own_along():
    owner = Owner()
    answers = [weakref.ref(owner.pair(number)[0]) for number in range(100)]
    assert 0 < sum(one().nbytes for one in answers if one() is not None) < 1.1 * 2**20
    del owner
    assert all(one() is None for one in answers)
