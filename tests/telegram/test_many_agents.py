"""The bot's answers when there are many agents."""

from types import SimpleNamespace

from watcher.frontends.telegram import agent_choice, control
from watcher.wording import say


async def test_many_agents_with_one_outcome_share_messages():
    async def act(agent):
        return control._reply(agent, "refused" if agent.id == 7 else "paused")

    everyone = [SimpleNamespace(id=number, name=f"a{number}", state=None) for number in range(101)]
    assert len(await agent_choice._act_on_each(act, everyone[:10])) == 10
    *shared, alone = await agent_choice._act_on_each(act, everyone)
    lines = [say(each.text).split(": ") for each in shared]
    assert [outcome for _, outcome in lines] == ["paused", "paused"]
    assert ", ".join(names for names, _ in lines).split(", ") == [each.name for each in everyone if each.id != 7]
    assert (say(alone.text), alone.about.agent_id) == ("a7: refused", 7)
