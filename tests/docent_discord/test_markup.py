"""Splitting and disarming."""

import re

from hypothesis import given, settings, strategies as st

from custom_components.docent_discord.markup import disarm, split

WORDS = st.lists(st.text("ab가😀", min_size=1, max_size=90), max_size=12)
PROSE = WORDS.map(" ".join)
BLOCK = st.builds(
    "\n```{}\n{}\n```\n".format, st.sampled_from(["", "py"]), WORDS.map("\n".join)
)


@settings(derandomize=True, deadline=None)
@given(st.lists(PROSE | BLOCK).map("".join), st.integers(60, 300))
def test_parts_fit_close_their_blocks_and_lose_nothing(text, limit):
    def content(whole):
        return re.sub(r"```(py)?|\s", "", whole)

    parts = split(text, limit)
    assert all(0 < len(part) <= limit for part in parts)
    assert all(part.count("```") % 2 == 0 for part in parts)
    assert content("\n".join(parts)) == content(text)


@settings(derandomize=True, deadline=None)
@given(st.text("`<>@a \n", max_size=400))
def test_any_text_is_split_within_the_limit(text):
    assert all(len(part) <= 60 for part in split(text, 60))


def test_a_block_that_fits_is_not_cut():
    block = "```py\n" + "x = 1\n" * 200 + "```"
    assert split(f"{'word ' * 300}\n{block}")[1] == block


def test_a_mention_is_not_cut():
    assert split("a" * 50 + "<@123456789012345678>", 60)[1] == "<@123456789012345678>"


def test_only_crowds_are_disarmed():
    assert disarm("@@everyone <@&1> <@1> a@b.c") == "@＠everyone <＠&1> <@1> a@b.c"
