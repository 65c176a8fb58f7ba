"""Which pictures reach the model, and in what order."""

import base64
from io import BytesIO
import random

from PIL import Image

from custom_components.docent_chat.privacy import Privacy, async_set_privacy
from tests.docent_chat.fixtures import OTHER, ROOM

from .fixtures import context, picture

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def seen(model):
    blocks = model.requests[-1]["messages"][-1]["content"]
    return [
        Image.open(BytesIO(base64.b64decode(block["source"]["data"])))
        for block in blocks
        if block["type"] == "image"
    ]


def colors(model):
    return [image.getpixel((0, 0)) for image in seen(model)]


def listed(model, key):
    return [item.get(key) for item in context(model)["pictures"]["list"]]


async def test_earlier_replied_to_and_own_in_order_of_time(chat, model):
    await chat.post("before the log", files={"a.png": picture("black")})
    await chat.allow(ROOM, "channel_log")
    quoted = await chat.post("look", files={"a.png": picture(RED)})
    await chat.post("theirs", user=OTHER, files={"a.png": picture("white")})
    await chat.post("and", files={"a.png": picture(GREEN)})
    await chat.say("docent which?", reply_to=quoted, files={"a.png": picture(BLUE)})
    assert colors(model) == [RED, GREEN, BLUE]
    assert listed(model, "in") == ["replied_to", "earlier", "message"]

    await chat.allow(ROOM, "channel_log", allow=False)
    await chat.say("docent and now?")
    assert "base64" not in str(model.requests[-1])
    for file in chat.bot.storage.folder.iterdir():
        assert b"PNG" not in file.read_bytes()


async def test_someone_elses_message_needs_leave(chat, model):
    theirs = await chat.post("my secret", user=OTHER, files={"a.png": picture(RED)})

    async def shown(question):
        await chat.say(f"docent {question}", reply_to=theirs)
        return colors(model), "my secret" in model.prompts[-1].text

    assert await shown("one") == ([], False)
    await chat.allow(ROOM, "image_analysis")
    assert await shown("two") == ([RED], False)
    await async_set_privacy(chat.bot, Privacy.OWN)
    assert await shown("three") == ([], False)
    await async_set_privacy(chat.bot, Privacy.FULL)
    assert await shown("four") == ([RED], True)


async def test_what_was_edited_or_deleted_leaves_the_log(chat, model):
    servers = chat.platform.servers
    await chat.allow(ROOM, "channel_log")
    await async_set_privacy(chat.bot, Privacy.FULL)
    wrong, edited, *spam = [
        await chat.post(text, user=OTHER, files={"a.png": picture(RED)})
        for text in ("my password", "at five", "spam", "more spam")
    ]
    await chat.post("kept", user=OTHER, files={"a.png": picture(GREEN)})
    servers.delete(ROOM, wrong)
    servers.delete(ROOM, *spam)
    servers.edit(ROOM, edited, content="docent at six", attachments=[])
    assert len(await chat.say("docent when?")) == 1
    said = [line["said"] for line in context(model)["recent_in_channel"]]
    assert (said, colors(model)) == (["docent at six", "kept"], [GREEN])


async def test_each_source_has_its_count(chat, model):
    servers = chat.platform.servers
    emoji = [servers.add_emoji(f"e{n}", picture()) for n in range(14)]
    stickers = [servers.sticker("moving", b"{}", lottie=True)]
    stickers += [servers.sticker(f"s{n}", picture()) for n in range(9)]
    said = "docent " + "".join(f"<:{e['name']}:{e['id']}>" for e in emoji)
    files = {f"{n}.png": picture() for n in range(6)} | {"a.pdf": b"%PDF"}
    await chat.say(said, files=files, stickers=stickers)
    assert listed(model, "kind") == ["image"] * 4 + ["emoji"] * 12 + ["sticker"] * 8
    assert len(seen(model)) == 24
    await chat.limit(seen_emoji=0, seen_images=1, seen_stickers=0)
    await chat.say(said, files=files, stickers=stickers)
    assert len(seen(model)) == 1


async def test_bytes_are_bounded_and_checked(chat, model):
    def padded(mebibytes):
        return picture() + random.Random(0).randbytes(int(mebibytes * 2**20))

    files = {f"{n}.png": padded(size) for n, size in enumerate((5.1, 4.9, 4.9, 4.9))}
    await chat.say("docent large", files=files)
    assert listed(model, "unseen") == ["too_large", None, None, "too_large"]

    servers = chat.platform.servers
    foreign, expired = (servers.attachment(ROOM, "a.png", picture()) for _ in range(2))
    foreign["url"] = f"{model.url}/a.png"
    expired["url"] = expired["url"].partition("?")[0] + "?ex=1"
    files = {"a.png": b"no image", "b.png": picture(RED, "GIF")}
    others = [servers.attachment(ROOM, *file) for file in files.items()]
    message = servers.post(
        ROOM, OTHER, "docent odd", attachments=[foreign, expired, *others]
    )
    await chat.heard(message["id"], ROOM)
    await chat.settle()
    assert listed(model, "unseen") == ["foreign_host", "expired", "broken", None]
    assert [image.format for image in seen(model)] == ["JPEG"]
