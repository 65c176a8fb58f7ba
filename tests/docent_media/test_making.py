"""Images, videos and YouTube, from the command to the file in the room."""

import pytest

from custom_components.docent_media.problems import Problem
from docent_toolkit.rehearsal.model.dialect import MEDIA_MODEL
from docent_toolkit.rehearsal.model.studio import picture
from docent_toolkit.rehearsal.video_site import HOSTS
from tests.docent_agents.fixtures import add_agent
from tests.docent_chat.fixtures import SECOND_ROOM

from .samples import video_format


async def test_image(media, chat, model, hass):
    assert await chat.say("헤이봇 이미지 {{ 분홍 로봇 }}") == [
        "이미지를 만들고 있어요.",
        "",
    ]
    assert [prompt.text for prompt in model.prompts] == ["{{ 분홍 로봇 }}"]
    assert [file.read_bytes() for file in media.files] == [picture()]
    await media.left_nothing()
    assert await chat.say("헤이봇 이미지 상태") == ["이미지: 결과를 보냈어요."]
    assert hass.states.get("sensor.media_skills_delivered_jobs").state == "1"

    model.script([{"status": 400}])
    assert (await chat.say("docent make image a cat"))[1:] == [Problem.REFUSED.words.en]
    assert await chat.say("docent make image " + "a" * 1001) == [
        Problem.DESCRIPTION_TOO_LONG.words.en
    ]
    (refusal,) = await chat.say("docent make image a cat", SECOND_ROOM)
    assert "does not allow" in refusal
    assert len(model.prompts) == 2


async def test_asking_about_a_job_orders_nothing(media, chat):
    for words, key in {
        "이미지 취소해 줘": "image_cancel",
        "이미지 생성 취소": "image_cancel",
        "영상 상태 좀 알려줘": "video_status",
        "영상 상태는?": "video_status",
        "펜브러시 취소할게요": "pen_brush_cancel",
        "pen-brush status, please": "pen_brush_status",
        "이미지 설명해 주세요": "image_analysis_describe",
        "이미지 번역해줘": "image_analysis_translate",
        "음성 요약 취소": "voice_cancel",
        "음성 요약 회의록 부탁해요": "voice_summary",
        "이미지 상태 좋은 자동차": "image_make",
        "영상 취소된 축제": "video_make",
    }.items():
        assert chat.bot.catalogue.match(words).command.key == key, words


@pytest.mark.parametrize("provider", ["glm", "gemini"])
async def test_video(media, chat, model, hass, provider):
    if provider == "gemini":
        agent_id = await add_agent(
            hass, model, provider, "Veo", video_model=MEDIA_MODEL
        )
        await media.reconfigure(video_agent=agent_id)
    await chat.say("헤이봇 영상 바다")
    (file,) = media.files
    assert video_format(file)["seconds"] == 2
    await media.left_nothing()


@pytest.mark.parametrize("fork", [False])
async def test_nothing_is_spent_on_what_cannot_end_well(media, chat, model, video_site):
    for command in (
        "영상 바다",
        "펜브러쉬 로봇",
        "유튜브 다운로드 youtu.be/abcdefghijk",
    ):
        assert await chat.say(f"헤이봇 {command}") == [Problem.CANNOT_CARRY.words.ko]
    await media.reconfigure(image_task=None, stt=None)
    for command in ("이미지 로봇", "음성 요약"):
        assert await chat.say(f"헤이봇 {command}") == [Problem.NOT_SET_UP.words.ko]
    assert not model.prompts
    assert not video_site.hosts


async def test_youtube(media, chat, video_site):
    await chat.say("docent youtube download https://youtu.be/portrait000?si=x&list=PL1")
    (file,) = media.files
    assert video_format(file) == {
        "size": (480, 854),
        "baseline": True,
        "fps": "24/1",
        "seconds": 3,
    }
    assert video_site.hosts == set(HOSTS)
    await media.left_nothing()


async def test_videos_that_cannot_be_had(media, chat, video_site, caplog):
    for link in ("youtube.com/playlist?list=PL1", video_site.proxy):
        assert await chat.say(f"docent youtube download {link}") == [
            Problem.NOT_A_VIDEO_LINK.words.en
        ]
    assert not video_site.hosts
    for video_id, problem in (
        ("private0000", Problem.VIDEO_UNAVAILABLE),
        ("livestream0", Problem.VIDEO_LIVE),
        ("toolong0000", Problem.VIDEO_TOO_LONG),
        ("truncated00", Problem.DAMAGED),
    ):
        assert not video_site.downloads
        replies = await chat.say(f"docent youtube download youtu.be/{video_id}")
        assert replies[1:] == [problem.words.en]
    # Without the proxy's certificate, nothing gets through.
    await media.reconfigure(youtube={"proxy": video_site.proxy})
    replies = await chat.say("docent youtube download youtu.be/abcdefghijk")
    assert replies[1:] == [Problem.SITE_FAILED.words.en]
    logged = [r.message for r in caplog.records if "docent_media" in r.name]
    assert any("private" in line for line in logged)
    assert not any("://" in line or "private0000" in line for line in logged)
    assert not media.files
    await media.left_nothing()
