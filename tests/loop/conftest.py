from contextlib import closing

import pytest

from tests.loop.simulation import Simulation


@pytest.fixture
def sim(blank_state):
    with closing(Simulation()) as simulation:
        yield simulation
