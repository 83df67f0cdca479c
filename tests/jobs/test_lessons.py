"""Jobs that teach."""

import re
from pathlib import Path

import pytest

from tests.jobs.support import at
from watcher.common.errors import UserError
from watcher.common.times import DAY, HOUR
from watcher.config.jobs import TOPIC_POOLS
from watcher.jobs import lessons
from watcher.jobs.claim import RunResult
from watcher.jobs.store import RunStatus
from watcher.operations import jobs
from watcher.wording.language import LANGUAGES

START = at("2027-01-04")
TECH = {"prompt": None, "lesson": "Tech"}
OWN = {"prompt": None, "lesson": "astronomy", "lesson_description": "With {binoculars}."}


def topic_of(claim):
    return re.search(r"The topic is: (.*)\.\n", claim.pool_prompt)[1]


def test_each_pool_has_a_file_with_150_distinct_topics():
    assert {file.stem for file in Path(lessons.__file__).with_name("topics").iterdir()} == set(TOPIC_POOLS)
    for name in TOPIC_POOLS:
        _, topics = lessons.built_in(name)
        assert len({topic.lower() for topic in topics}) == len(topics) >= 150 and all(topics)
    assert "general education" in lessons.built_in("medical")[0] and "not legal advice" in lessons.built_in("legal")[0]


@pytest.mark.slow
def test_no_topic_repeats_across_jobs_and_restarts_and_each_prompt_names_the_latest(bench):
    bench.configure(TECH, TECH | {"name": "evening", "when": "every day at 7pm"})
    claims = bench.simulate(START, START + 40 * DAY)
    bench.restart()
    claims += bench.simulate(START + 40 * DAY, START + 90 * DAY)
    topics = list(map(topic_of, claims))
    assert (len(topics), len(set(topics[:150]))) == (180, 150)
    assert "latest lessons" not in claims[0].pool_prompt
    for number in range(1, 180):
        latest = topics[max(number - 30, 0) : number]
        assert f"them: {'; '.join(latest)}." in claims[number].pool_prompt and topics[number] not in latest


def test_a_lesson_that_a_limit_stopped_keeps_its_topic(bench):
    bench.configure(TECH)
    results = iter([RunStatus.LIMIT, RunStatus.OK])
    first, second = bench.simulate(START, START + 20 * HOUR, lambda claim: RunResult(next(results)))
    assert first.pool_prompt == second.pool_prompt


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_prompt_is_english_and_asks_for_the_users_language(bench, language):
    bench.configure(TECH, ui={"language": language})
    [claim] = bench.simulate(START, START + DAY)
    name = {"en": "English", "zh": "Simplified Chinese", "ru": "Russian", "de": "German", "fr": "French"}[language]
    assert claim.pool_prompt.startswith("Teach me") and f"Answer in {name}," in claim.pool_prompt


async def test_an_own_category_learns_its_topics_from_the_answers_and_a_lesson_arrives_as_prose(bench):
    first = "Here is your lesson:\n\n---\n## **The moons of @Jupiter**\n\nThere are four <big> ones."
    bench.claude.script({"answer": first}, {"error": "Broken"}, {"answer": "猎户座\n冬天可见。"})
    await bench.run(**OWN)
    [alert] = bench.alerts()
    assert (alert.headline, alert.detail, alert.quote) == ("your lesson", first, "")
    await bench.run_again()
    await bench.run_again()
    assert "astronomy: With {binoculars}." in bench.claude.calls[0]["prompt"]
    assert "them: The moons of Jupiter.\n" in bench.claude.calls[2]["prompt"]
    assert (await bench.ask(jobs.show_job("job"))).latest_topics == ("The moons of Jupiter", "猎户座")


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (TECH | {"lesson": "teck"}, "choose from tech, english, medical, legal, psychology, history"),
        ({"lesson": "tech"}, "exactly one of"),
        ({"lesson_description": "Stars."}, "needs the name"),
        (OWN | {"session": "work"}, "for headless jobs"),
        ({"session": "work", "persona": "p.md"}, "move persona to its"),
    ],
)
def test_a_mistake_is_explained(bench, job, words):
    with pytest.raises(UserError, match=words):
        bench.configure(job)


async def test_a_headless_job_gets_its_persona_or_does_not_run(bench):
    run = await bench.run(persona="p.md")
    assert (run.status, bench.claude.calls) == ("error", []) and "no persona file" in run.detail
    assert (await bench.ask(jobs.doubts()))["job"]
    (bench.home / "p.md").write_text("Be brief.")
    assert (await bench.run_again()).ok
    assert f"--append-system-prompt-file={bench.home}/p.md" in bench.claude.calls[0]["arguments"]
