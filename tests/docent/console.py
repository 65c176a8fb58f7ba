"""The console's feeds, as a card reads them."""


async def read_feed(client, name, **more):
    await client.send_json_auto_id({"type": name, **more})
    answer = await client.receive_json()
    assert answer["success"], answer
    return answer["result"]


async def tail(client):
    """Return the event tail as `(event, values)`, oldest first."""
    notes = (await read_feed(client, "docent/tail"))["data"]
    return [(note["event"], note["values"]) for note in reversed(notes)]


async def problems(client):
    """Return the checks that fail, as `(topic, name, problem)`."""
    checks = (await read_feed(client, "docent/status"))["data"]["checks"]
    return [(c["topic"], c["name"], c["problem"]) for c in checks if c["problem"]]
