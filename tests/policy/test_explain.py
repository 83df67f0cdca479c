from tests.policy.bench import HOUR, START, limited
from watcher.config.model import Config
from watcher.operations.explain import explain


def test_explain_waits_for_the_undated_reset_that_it_shows():
    would = explain(Config(), limited(START + 21 * HOUR, reset_undated=True), START).would
    assert would.endswith("(in 21h 1m)")
