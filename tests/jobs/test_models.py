"""Which model a limit is on."""

import pytest

from detectors.models import limited_model


@pytest.mark.parametrize(
    ("message", "model"),
    [
        ("You've hit your Opus limit · resets 1:55pm (UTC)", "opus"),
        ("Opus weekly limit reached ∙ resets Oct 31, 9am", "opus"),
        ("You've reached your Fable limit for this week. Switch models?", "fable"),
        ("You've reached your Fable 5.1\n  limit. Switch to Sonnet with /model.", "fable"),
        ("Claude Opus 4 usage limit reached", "opus"),
        ("you've hit your sonnet limit", "sonnet"),
        ("You've hit your Ballad 2 limit · resets 3pm", "ballad"),
        ("You've hit your weekly Ballad limit", "ballad"),
        ("Claude hit a usage limit: Ballad weekly limit reached", "ballad"),
        ("You've hit your weekly limit · resets 3pm · Opus uses it up faster", None),
        ("You've hit your Session limit", None),
        ("Your Claude weekly limit has been reached", None),
        ("You've hit your monthly spend limit", None),
        ("Weekly limit reached", None),
        ("TokenUsage limit reached · limit resets 3:45pm", None),
        ("5-hour limit reached ∙ resets 3pm", None),
        ("Claude AI usage limit reached|1798761600", None),
    ],
)
def test_the_model_that_a_limit_names(message, model):
    assert limited_model(message) == model
