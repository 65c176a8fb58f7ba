"""Post one public YouTube video as an MP4."""

from collections.abc import Iterable
import re
from typing import override

from yarl import URL

from custom_components.docent_chat.capabilities import YOUTUBE
from custom_components.docent_chat.commands.command import Argument, Command, Invocation
from custom_components.docent_chat.message import Kind
from custom_components.docent_chat.phrase import Phrase

from ..const import CONF_CERTIFICATE, CONF_PROXY, CONF_YOUTUBE, HOUR
from ..jobs.skill import Skill
from ..jobs.work import Work
from ..problems import JobError, Problem

_HOSTS = {f"{prefix}youtube.com" for prefix in ("", "www.", "m.", "music.")}
_ID = re.compile(r"[A-Za-z0-9_-]{11}")


def video_id(typed: str) -> str | None:
    """Return the id in the link of one video. Only the id is ever passed on."""
    # Discord users put a link in angle brackets to keep its preview away.
    link = typed.strip("<>\"'“”().,!~ ")
    try:
        url = URL(link if "://" in link else f"https://{link}")
        plain = url.scheme in ("http", "https") and url.is_default_port()
        host, path = url.host, [part for part in url.parts[1:] if part]
    except ValueError:
        return None
    match path:
        case [_] if host == "youtu.be":
            found = path[0]
        case ["shorts" | "live" | "embed", _] if host in _HOSTS:
            found = path[1]
        case ["watch"] if host in _HOSTS:
            found = url.query.get("v", "")
        case _:
            return None
    # An embedded playlist's path has a video id's length.
    single = _ID.fullmatch(found) and found != "videoseries"
    return found if plain and single and not url.user else None


class YouTube(Skill):
    """`workers.youtube` downloads and encodes."""

    capability = YOUTUBE
    prefix = topic = Phrase("유튜브", "youtube")
    other_prefixes = ("유튜브 다운로드", "youtube download")
    timeout = HOUR
    sends = Kind.VIDEO
    started = Phrase("유튜브 영상을 받아 오고 있어요.", "I am fetching that video.")

    @override
    def commands(self) -> Iterable[Command]:
        example = "https://youtu.be/…"
        yield self.command(
            "download",
            Phrase("유튜브 다운로드", "youtube download"),
            Phrase(
                "15분 이하의 공개 영상 받기", "post a public video of up to 15 minutes"
            ),
            self._async_order,
            arguments=[Argument("link", Phrase("주소", "link"))],
            example=Phrase(example, example),
        )

    async def _async_order(self, call: Invocation) -> None:
        found = set(filter(None, map(video_id, call.arguments["link"].split()[:20])))
        if len(found) != 1:
            raise JobError(Problem.NOT_A_VIDEO_LINK)
        order = {"video_id": found.pop()}
        await self.media.intake.async_order(self, call.request, call.trace, order)

    @override
    async def async_work(self, work: Work) -> str:
        network = self.workshop.settings.get(CONF_YOUTUBE, {})
        await work.async_run(
            "youtube",
            video_id=work.job.data["video_id"],
            target="video.mp4",
            limit=self.upload_limit,
            proxy=network.get(CONF_PROXY, ""),
            certificate=network.get(CONF_CERTIFICATE, ""),
        )
        return "video.mp4"
