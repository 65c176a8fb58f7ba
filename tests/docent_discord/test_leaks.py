"""Random people, rooms, servers, switches and erasures, against a plain oracle.

Every message holds a word of its own. The model repeats each such word that it is
shown: in capitals when it answers, and as it is when it summarises. So a prompt shows
both what Docent carried into it, and what came along in the bot's earlier answers.
"""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
import json
import random
import re

import pytest

from custom_components.docent_chat.capabilities import CAPABILITIES
from custom_components.docent_chat.privacy import Privacy, async_set_privacy
from custom_components.docent_chat.remembering import long_memory, summaries
from custom_components.docent_chat.remembering.modes import LOG_MODES, MEMORY_MODES
from custom_components.docent_chat.request import Erasure
from docent_toolkit.rehearsal.discord import SERVER_ID
from docent_toolkit.rehearsal.model import chat_script
from docent_toolkit.rehearsal.model.script import Reply
from tests.docent_chat.fixtures import ADMIN, ROOM, SECOND_ROOM

USERS = ["2", "3", "4"]
WORD = re.compile("qz[a-j]+zq", re.IGNORECASE)
SWITCHES = ("memory", "shared_memory", "notes", "channel_log")


@dataclass(frozen=True)
class Place:
    id: str
    listed: str
    server: str | None
    public: bool = False
    owner: str | None = None


PLACES = [
    Place(ROOM, ROOM, SERVER_ID, public=True),
    Place(SECOND_ROOM, SECOND_ROOM, SERVER_ID, public=True),
    Place("1500", SERVER_ID, SERVER_ID),
    Place("2001", ROOM, SERVER_ID),
    Place("1600", "810", "810", public=True),
    *(Place(f"300{user}", "direct", None, owner=user) for user in USERS[:2]),
]


@dataclass
class Said:
    kind: str
    user: str
    place: Place
    kept: bool
    shared: bool
    erased: bool = False
    repeated: set = field(default_factory=set)
    """The rooms in which the bot has repeated it, each with the person it answered."""


class World:
    def __init__(self, chat, model, dice):
        self.chat, self.model, self.dice = chat, model, dice
        self.words, self.routes = {}, Counter()
        self.privacy = Privacy.CALLS

    def on(self, place, key):
        rooms = self.chat.bot.rooms
        return rooms.allows(rooms.get(place.listed), CAPABILITIES[key])

    def mode(self, place, modes):
        return modes.of(self.chat.bot, self.chat.bot.rooms.get(place.listed))

    def new_word(self, kind, user, place):
        word = f"qz{''.join(chr(97 + int(d)) for d in str(len(self.words)))}zq"
        kept = kind == "call" and self.mode(place, MEMORY_MODES) in (
            "normal",
            "write_only",
        )
        shared = kept and self.on(place, "shared_memory") and not place.owner
        self.words[word] = Said(kind, user, place, kept, shared)
        return word

    def forget(self, user=None, room=None, server=None):
        for said in self.words.values():
            said.erased |= (
                said.kind != "server_note"
                and user in (None, said.user)
                and room in (None, said.place.id)
                and server in (None, said.place.server)
            )

    def route(self, said, user, place):
        """Return a way by which a word may be carried into a prompt now, if any."""
        here, own = said.place == place, said.user == user
        others = self.privacy is not Privacy.OWN
        if said.kind.endswith("note"):
            wanted = own if said.kind == "note" else others
            return said.kind if wanted and self.on(place, "notes") else None
        if here and own and said.kind == "call":
            return "history"
        both = (place, said.place)
        if all(self.mode(p, MEMORY_MODES) in ("normal", "read_only") for p in both):
            if own and said.kept:
                return "memory"
            if (
                others
                and said.shared
                and all(self.on(p, "shared_memory") for p in both)
            ):
                return "shared"
        if here and (log := self.mode(place, LOG_MODES)) != "off":
            if said.kind == "call":
                return "logged call" if others else None
            if log == "all" and (own or self.privacy is Privacy.FULL):
                return "chatter"
        return None

    def check_answering(self, found, user, place):
        for word in found:
            said = self.words[word.lower()]
            assert not said.erased, said
            wide = said.place.public or said.kind.endswith("note")
            assert said.place == place or (
                wide and place.server and said.place.server == place.server
            ), (said, place)
            if word.islower():
                route = self.route(said, user, place)
                assert route, (said, user, place)
                self.routes[route] += 1
            else:
                logged = (
                    self.on(place, "channel_log") and self.privacy is not Privacy.OWN
                )
                asker = {u for room, u in said.repeated if room == place.id}
                assert user in asker or (asker and logged), (said, user, place)
        for word in found:
            self.words[word.lower()].repeated.add((place.id, user))

    def check_summarising(self, found, user, place):
        self.routes["summary"] += 1
        for word in found:
            said = self.words[word.lower()]
            assert word.islower()
            assert (said.user, said.place, said.kept, said.erased) == (
                user,
                place,
                True,
                False,
            )

    async def call(self, user, place):
        self.model.requests.clear()
        word = self.new_word("call", user, place)
        assert await self.chat.say(f"docent {word}", place.id, user)
        await self.rest()
        answering, *summarising = (json.dumps(body) for body in self.model.requests)
        self.check_answering(set(WORD.findall(answering)), user, place)
        for body in summarising:
            self.check_summarising(set(WORD.findall(body)), user, place)

    async def rest(self):
        """Wait for the turn to be stored, and for any summary that this starts."""
        store = self.chat.bot.feature(long_memory.LongMemory).store
        await store.database.async_execute("SELECT 1")
        # The result of the write before it is on its way through the event loop.
        for _ in range(3):
            await asyncio.sleep(0)
        await self.chat.settle()

    async def chatter(self, user, place):
        if not place.owner:
            await self.chat.post(self.new_word("chatter", user, place), place.id, user)

    async def note(self, user, place):
        kind = self.dice.choice(["note", "note", "server_note"])
        path, writer = (
            ("note set", user) if kind == "note" else ("note server set", ADMIN)
        )
        if self.on(place, "notes") and not (place.owner and writer == ADMIN):
            word = self.new_word(kind, writer, place)
            await self.chat.platform.slash(place.id, writer, path, text=word)

    async def switch(self, user, place):
        bot, key = self.chat.bot, self.dice.choice([*SWITCHES, "privacy"])
        modes = {"memory": MEMORY_MODES, "channel_log": LOG_MODES}.get(key)
        if key == "privacy":
            self.privacy = self.dice.choice([*Privacy, Privacy.FULL])
            await async_set_privacy(bot, self.privacy)
        elif modes:
            mode = self.dice.choice([*modes.names, *modes.names[:1] * 2, "off"])
            await modes.async_set(bot, bot.rooms.get(place.listed), mode)
        elif key == "notes" or self.on(place, "memory"):
            await self.chat.allow(place.listed, key, allow=self.dice.random() < 0.7)

    async def erase(self, user, place):
        slash, how = self.chat.platform.slash, self.dice.randrange(4)
        if how == 0:
            await self.chat.say("docent forget me", place.id, user)
            self.forget(user, room=place.id)
        elif how == 1:
            await slash(place.id, user, "memory clear")
            self.forget(user, None if place.server else place.id, place.server)
        elif how == 2 and place.server:
            await slash(place.id, ADMIN, "memory purge", where="here")
            self.forget(room=place.id)
        else:
            await self.chat.bot.async_erase(Erasure(user_id=user))
            self.forget(user)
        await self.chat.settle()
        await self.chat.bot.storage.async_scrub()
        for file in self.chat.bot.storage.folder.iterdir():
            for word in WORD.findall(file.read_bytes().decode("latin-1")):
                assert not self.words[word.lower()].erased, (file.name, word)

    async def restart(self, user, place):
        await self.chat.restart()


@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    ("seed", "steps"),
    [
        (1, 300),
        *(pytest.param(seed, 500, marks=pytest.mark.opt_in) for seed in range(2, 12)),
    ],
)
async def test_nothing_leaks_into_any_prompt(chat, model, monkeypatch, seed, steps):
    def repeat(prompt):
        words = " ".join(sorted({*WORD.findall(json.dumps(model.requests[-1]))}))
        return Reply(text=words if '"summary"' in prompt.system else words.upper())

    monkeypatch.setattr(chat_script, "improvise", repeat)
    for module in (long_memory, summaries):
        monkeypatch.setattr(module, "EVERY", 2)
    monkeypatch.setattr(
        "custom_components.docent_chat.reception.COMMANDS_A_MINUTE", 999
    )
    servers = chat.platform.servers
    servers.add_channel("1500", "staff", hidden_from=["9"])
    servers.add_thread("2001", ROOM, private=True)
    servers.add_server("810", "Another")
    servers.add_channel("1600", "general", "810")
    for place in PLACES[5:]:
        servers.add_direct(place.id, place.owner)
    for listed in (SERVER_ID, "810", "direct"):
        await chat.add_room(listed)
    for listed in {place.listed for place in PLACES}:
        await chat.allow(listed, *SWITCHES)

    world = World(chat, model, dice := random.Random(seed))
    acts = [
        world.call,
        world.chatter,
        world.note,
        world.switch,
        world.erase,
        world.restart,
    ]
    for act in dice.choices(acts, [55, 15, 8, 15, 6, 1], k=steps):
        place = dice.choice(PLACES)
        await act(place.owner or dice.choice(USERS), place)
    assert world.routes.keys() == {
        *("history", "memory", "shared", "logged call", "chatter"),
        *("note", "server_note", "summary"),
    }
