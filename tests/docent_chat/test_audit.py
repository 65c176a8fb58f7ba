"""The fault bench's audit notices each broken promise."""

import pytest

from docent_toolkit.bench.chat_faults.audit import Audit, Line

LINES = [
    Line(0, "1", "7", "첫 번째 문장입니다"),
    Line(1, "2", "7", "두 번째 문장입니다"),
]
REPLIES = [{"room": line.room, "text": line.message} for line in LINES]


def audit(folder, replies=REPLIES, reasons=("confirmed",) * 2, history="", log=""):
    (folder / "rehearsal").mkdir()
    (folder / "rehearsal" / "core.log").write_text(log)
    (folder / "home-assistant_v2.db").write_text("switch.kakaotalk_bot_enabled")
    found = Audit(LINES, {"1": "R0", "2": "R1"})
    found.note_traces(
        {"id": n, "kind": "question", "room": f"R{n}", "reason": reason}
        for n, reason in enumerate(reasons)
    )
    found.note_prompts([{"messages": [history, LINES[1].message]}])
    return found.report(replies, folder, gap_reported=False)


def test_a_clean_run_passes(tmp_path):
    assert audit(tmp_path, REPLIES[:1], ("confirmed", "restarted")).kept


@pytest.mark.parametrize(
    ("broken", "figure"),
    [
        ({"replies": REPLIES * 2}, "doubled"),
        ({"replies": [REPLIES[0] | {"room": "2"}]}, "wrong_room"),
        ({"replies": REPLIES[:1]}, "unaccounted"),
        ({"replies": REPLIES[:1], "reasons": ("confirmed",)}, "unaccounted"),
        ({"replies": REPLIES[:1], "reasons": ("confirmed", None)}, "unaccounted"),
        ({"history": LINES[0].message}, "foreign_words_in_prompts"),
        ({"log": LINES[0].text}, "words_in_recorder_or_log"),
    ],
)
def test_a_broken_promise_is_counted(tmp_path, broken, figure):
    report = audit(tmp_path, **broken)
    assert getattr(report, figure)
    assert not report.kept
