"""What the page fetches when it is asked for, because it is too long for the feed."""

from watcher.common.phrases import joined, phrase, scrubbed
from watcher.common.privacy import mask
from watcher.common.times import HOUR
from watcher.frontends.web import views
from watcher.frontends.web.bodies import Body, field
from watcher.frontends.web.views import View
from watcher.operations import answers, history, jobs, queue, report, report_text
from watcher.operations.calls import Client
from watcher.wording import WordedError


async def last_answer(client: Client, agent_id: int, body: Body) -> View:
    return vars(await client.run(answers.last(agent_id)))


async def prompt(client: Client, agent_id: int, body: Body) -> View:
    prompt_id = field(body, "prompt", int)
    for each in await client.run(queue.waiting(agent_id)):
        if each.id == prompt_id:
            return {"text": each.text}
    raise WordedError(phrase("refusal.no_such_prompt", prompt=prompt_id))


async def activity(client: Client, agent_id: int, body: Body) -> View:
    async def read(client: Client) -> View:
        return {"events": [views.event(entry, mask) for entry in await client.run(history.of_agent(agent_id))]}

    return await client.in_thread(read)


async def whole_report(client: Client, body: Body) -> View:
    hours = field(body, "hours", int)

    async def read(client: Client) -> View:
        found = await client.run(report.report(hours * HOUR, report_text.MOST_TO_READ))
        whole, rest = report_text.whole(found, "panesitter resume"), report_text.where_the_rest_is(found)
        return {"text": joined("\n\n", report_text.title(found), whole, rest)}

    return await client.in_thread(read)


async def job_runs(client: Client, body: Body) -> View:
    job, most = field(body, "job", str), field(body, "most", int)
    return await client.in_thread(lambda client: views.runs(client, job, most))


async def job_answer(client: Client, body: Body) -> View:
    number = field(body, "run", int)

    async def read(client: Client) -> View:
        run = (await client.run(jobs.show_run(number))).run
        return {"text": scrubbed(joined("\n\n", run.detail, run.answer), mask)}

    return await client.in_thread(read)
