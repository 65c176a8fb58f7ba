"""What every provider must do."""

from custom_components.docent.ask import Question, async_ask

from .fixtures import add_core_agent


async def test_answers(hass, agent_id, model):
    model.script([{"text": "안녕하세요"}], rate=1e6)
    answer = await async_ask(
        hass, Question(agent_id=agent_id, instructions="Be brief.", text="Hi")
    )
    assert answer.text == "안녕하세요"
    assert model.prompts[-1].system == "Be brief."


async def test_core(hass, model, monkeypatch):
    agent_id = await add_core_agent(hass, model, monkeypatch)
    model.script([{"text": "안녕하세요"}], rate=1e6)
    answer = await async_ask(
        hass, Question(agent_id=agent_id, instructions="Be brief.", text="Hi")
    )
    assert answer.text == "안녕하세요"
