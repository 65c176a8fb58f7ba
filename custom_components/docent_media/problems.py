"""Why a job was refused or failed: a stable code, and one short reply."""

from enum import StrEnum
from typing import Self

from custom_components.docent.ask import Failure
from custom_components.docent_chat.phrase import Phrase


class Problem(StrEnum):
    """Each member is its code, with its words in Korean and English."""

    words: Phrase

    def __new__(cls, code: str, ko: str = "", en: str = "") -> Self:
        """Make a member."""
        member = str.__new__(cls, code)
        member._value_ = code
        member.words = Phrase(ko, en)
        return member

    NOT_SET_UP = (
        "not_set_up",
        "이 기능은 아직 준비되지 않았어요. 관리자에게 알려 주세요.",
        "This skill is not set up, or its service is down. Please tell an admin.",
    )
    CANNOT_CARRY = (
        "cannot_carry",
        "이 채팅 연결로는 그 결과물을 보낼 수 없어서 시작하지 않았어요.",
        "This chat's connection cannot send that kind of file, so I did not start.",
    )
    BUSY = (
        "busy",
        "밀린 작업이 많아요. 잠시 후에 다시 요청해 주세요.",
        "Too many jobs are waiting. Please ask again in a while.",
    )
    TOO_OFTEN = (
        "too_often",
        "요청이 많아요. 몇 분 뒤에 다시 요청해 주세요.",
        "That is a lot of requests. Please ask again in a few minutes.",
    )
    DUPLICATE = (
        "duplicate",
        "같은 요청을 이미 처리하고 있어요.",
        "I am already working on that.",
    )
    DESCRIPTION_TOO_LONG = (
        "description_too_long",
        "설명은 1,000자 이내로 적어 주세요.",
        "Please keep the description within 1,000 characters.",
    )
    FIXED_TASKS = (
        "fixed_tasks",
        "이미지 분석, 글자 추출, 글자 번역은 다른 말 없이 입력해 주세요.",
        "Give the image analysis commands with nothing after them.",
    )
    NO_PICTURE = (
        "no_picture",
        "이미지를 찾지 못했어요. 이미지에 답장하거나, 올린 뒤 30분 안에 요청해 주세요.",
        "I found no image. Reply to one, or ask within 30 minutes of posting it.",
    )
    NO_RECORDING = (
        "no_recording",
        "MP3, M4A, WAV, 음성메시지에 답장하거나, 올린 뒤 30분 안에 요청해 주세요.",
        "Reply to an MP3, M4A, WAV or voice note, or ask within 30 minutes of it.",
    )
    NO_TRANSCRIPT = (
        "no_transcript",
        "보관 중인 원문이 없어요. 원문은 24시간 뒤에 지워져요.",
        "You have no transcript here. They are deleted after 24 hours.",
    )
    FOREIGN_HOST = (
        "foreign_host",
        "이 채팅에 직접 올린 파일만 읽을 수 있어요.",
        "I can only read files that were uploaded to this chat.",
    )
    EXPIRED = (
        "expired",
        "파일 링크가 만료됐어요. 다시 올려 주세요.",
        "That file's link has expired. Please post it again.",
    )
    TOO_LARGE = (
        "too_large",
        "파일이 너무 커요. 이미지는 10 MiB, 음성은 100 MiB까지예요.",
        "That file is too large. I take images up to 10 MiB and audio up to 100 MiB.",
    )
    BROKEN = (
        "broken",
        "파일을 끝까지 받지 못했어요. 다시 올려 주세요.",
        "That file did not arrive whole. Please post it again.",
    )
    DAMAGED = (
        "damaged",
        "파일이 손상됐거나 중간에 잘렸어요.",
        "The file is damaged or cut short.",
    )
    WRONG_TYPE = (
        "wrong_type",
        "파일 내용이 표시된 형식과 다르거나, 지원하지 않는 형식이에요.",
        "That file is not of the type that it claims, or not one that I can read.",
    )
    TOO_MANY_PIXELS = (
        "too_many_pixels",
        "이미지가 너무 커요. 6,400만 화소까지 볼 수 있어요.",
        "That picture is too large. I take up to 64 megapixels.",
    )
    BLANK_PICTURE = (
        "blank_picture",
        "만들어진 그림이 비어 있어서 그릴 것이 없어요.",
        "The illustration came out blank, so there is nothing to draw.",
    )
    RECORDING_TOO_LONG = (
        "recording_too_long",
        "음성이 너무 길어요. 2시간까지 들을 수 있어요.",
        "That recording is too long. I take up to two hours.",
    )
    NO_SPEECH = (
        "no_speech",
        "음성에서 말소리를 찾지 못했어요.",
        "I heard no speech in that recording.",
    )
    NOT_TRANSCRIBED = (
        "not_transcribed",
        "음성을 받아 적지 못했어요. 잠시 후에 다시 요청해 주세요.",
        "The recording could not be transcribed. Please try again later.",
    )
    UNGROUNDED = (
        "ungrounded",
        "요약의 근거가 원문에 없어서 보내지 않았어요. 재요약을 요청해 주세요.",
        "The summary did not cite the transcript, so I held it back. Try resummarize.",
    )
    NOT_A_VIDEO_LINK = (
        "not_a_video_link",
        "유튜브 영상 한 개의 주소를 보내 주세요. 재생목록과 다른 사이트는 안 돼요.",
        "Give the link of one YouTube video. Playlists and other sites do not work.",
    )
    VIDEO_UNAVAILABLE = (
        "video_unavailable",
        "그 영상은 받을 수 없어요. 로그인 없이 볼 수 있는 공개 영상만 돼요.",
        "That video is not available. It must be public, with no login.",
    )
    VIDEO_LIVE = (
        "video_live",
        "실시간 방송은 받을 수 없어요.",
        "Live streams cannot be downloaded.",
    )
    VIDEO_TOO_LONG = (
        "video_too_long",
        "영상이 너무 길어요. 15분 이하이면서 이 채팅의 파일 크기 한도에 맞아야 해요.",
        "That video is too long. It must be within 15 minutes and fit this chat.",
    )
    SITE_FAILED = (
        "site_failed",
        "유튜브에서 영상을 받아 오지 못했어요. 잠시 후에 다시 요청해 주세요.",
        "YouTube did not hand over the video. Please try again later.",
    )
    RESULT_TOO_LARGE = (
        "result_too_large",
        "결과물이 너무 커서 이 채팅에 보낼 수 없어요.",
        "The result is too large for this chat.",
    )
    REFUSED = (
        "refused",
        "모델이 이 요청을 받아들이지 않았어요.",
        "The model would not take that request.",
    )
    PROVIDER = (
        "provider",
        "지금은 결과를 만들지 못했어요. 잠시 후에 다시 요청해 주세요.",
        "I could not make that just now. Please try again later.",
    )
    FILTERED = (
        "filtered",
        "결과에 비밀 정보로 보이는 내용이 있어서 보내지 않았어요.",
        "The result looked as if it held a secret, so I did not send it.",
    )
    TIMEOUT = (
        "timeout",
        "시간이 너무 오래 걸려서 작업을 멈췄어요.",
        "That took too long, so I stopped.",
    )
    RESTARTED = (
        "restarted",
        "재시작 때문에 작업이 중단됐어요. 필요하면 다시 요청해 주세요.",
        "A restart cut that job short. Please ask again if you still want it.",
    )
    NOT_DELIVERED = (
        "not_delivered",
        "결과물을 이 방에 보내지 못했어요.",
        "The result could not be sent to this room.",
    )
    STORAGE = (
        "storage",
        "저장 공간에 문제가 있어서 작업을 마치지 못했어요.",
        "Storage is failing, so I could not finish.",
    )
    FAULT = (
        "fault",
        "작업 중에 문제가 생겼어요.",
        "Something went wrong with that job.",
    )

    @classmethod
    def of(cls, failure: Failure) -> Problem:
        """Return what a room may know of a provider's failure."""
        return cls.REFUSED if failure is Failure.REFUSED else cls.PROVIDER


class JobError(Exception):
    """A job is refused, or goes no further."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.value)
        self.problem = problem
