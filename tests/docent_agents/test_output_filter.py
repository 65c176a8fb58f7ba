"""The output filter."""

from datetime import timedelta
from pathlib import Path

from hypothesis import given, settings, strategies as st
import phonenumbers
import pytest
from pytest_homeassistant_custom_component.common import (
    MockConfigEntry,
    async_fire_time_changed,
)

from custom_components.docent.ask.output_filter import (
    async_filter_output,
    async_get_filter,
)
from custom_components.docent.ask.screening import Screen
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util

SEEDED = settings(derandomize=True, deadline=None, max_examples=200, database=None)
FORMATS = (
    phonenumbers.PhoneNumberFormat.E164,
    phonenumbers.PhoneNumberFormat.INTERNATIONAL,
    phonenumbers.PhoneNumberFormat.NATIONAL,
)


@pytest.mark.parametrize("country", [None, "KR", "US", "DE"])
@pytest.mark.parametrize(
    "text",
    [
        "2027-01-02 09:30, 2027.01.02, 20270102, 01/02/2027, 2027년 1월 2일",
        "1592-1598년, 1950-1953, 2023 2024 2025 2026, 10:00-18:00",
        "15,000,000원, ₩1500000, $1,234,567.89, 1500-3000원, +15000000000원",
        "1000 2000 3000 4000",
        "2027-01-02 1500 2000, 2027/01/02 100/2000, **1920*1080**, 1500~3000원",
        "| 12.5 | 2027-01-02 | 1,200 | 37.566535 |\n" * 300 + "end",
        "37.566535, 126.9779692 or +37.5665350 +127.0276123456 at (5.0, -2.0)",
        "<@123456789012345678> <#412345678901234567> <a:wave:4111111111111111111>",
        "@docent, 방 257378349290001, 👨‍👩‍👧, logo@2x.png",
        "192.168.100.200, version 2026.12.2, ISBN 978-89-12345-67-8",
        "The secret: practice. Password: required. A token of thanks.",
        'api_key = os.environ["KEY"], max_tokens=3000',
        "Authorization: Bearer YOUR_TOKEN",
        "I think <b>so</b>, and task-force-for-the-2027-exhibition agrees",
    ],
)
def test_passes_untouched(text, country):
    assert Screen(country=country).screen(text).text == text


@pytest.mark.parametrize(
    ("kind", "detail"),
    [
        ("email", "a.b+c@mail.example.co.kr"),
        ("phone", "010-1234-5678"),
        ("phone", "01012345678"),
        ("phone", "010.1234.5678"),
        ("phone", "010 - 1234 - 5678"),
        ("phone", "０１０－１２３４－５６７８"),
        ("phone", "010\u20111234\u200b\u20115678"),
        ("phone", "010-**1234**-5678"),
        ("phone", "010\\-1234\\-5678"),
        ("phone", "010||-1234||-5678"),
        ("phone", "010\u200e-1234\u200c-5678"),
        ("phone", "010/1234/5678"),
        ("phone", "010·1234·5678"),
        ("email", "first\\_last@**example**.com"),
        ("resident", "900101`-`1234567"),
        ("card", "4111  1111  1111  1111"),
        ("phone", "(02) 123-4567"),
        ("phone", "031)123-4567"),
        ("phone", "0505-123-4567"),
        ("phone", "+82 (0)10 1234 5678"),
        ("phone", "(+82) 10-1234-5678"),
        ("phone", "82-10-1234-5678"),
        ("phone", "+1 (555) 123-4567"),
        ("phone", "+1.415.555.2671"),
        ("phone", "(415) 555-2671"),
        ("resident", "900101-1234567"),
        ("resident", "0502287234567"),
        ("card", "4111 1111 1111 1111"),
        ("card", "1234-5678-9012-3456"),
        ("card", "5555555555554444"),
        ("card", "3782 822463 10005"),
    ],
)
def test_masks(kind, detail):
    for before, after in (("번호는", "입니다."), ("Try ", ", 9 to 5."), ("1.", "")):
        result = Screen().screen(f"{before}{detail}{after}")
        if before == "1." and (kind == "email" or detail.isdigit()):
            continue
        assert result.masked == (kind,)
        assert result.text.startswith(f"{before}[")
        assert result.text.endswith(f"]{after}")


def test_masks_the_example_numbers_of_every_country():
    tried = 0
    for region in sorted(phonenumbers.SUPPORTED_REGIONS):
        kinds = range(11) if region == "KR" else [phonenumbers.PhoneNumberType.MOBILE]
        for kind in kinds:
            number = phonenumbers.example_number_for_type(region, kind)
            for form in FORMATS[: 3 if region == "KR" else 2] if number else ():
                written = phonenumbers.format_number(number, form)
                assert Screen().screen(written).text == "[phone number hidden]", written
                tried += 1
    assert tried > 500


def test_masks_the_home_countrys_own_form():
    assert Screen(country="GB").screen("Ring 07400 123456.").masked == ("phone",)


@pytest.mark.parametrize(
    "secret",
    [
        "sk-ant-api03-" + "a1B2" * 8,
        "sk-ant-**api03**-" + "a1B2" * 8,
        "AIza" + "Sy0a" * 9,
        "0123456789abcdef" * 2 + ".AbCdEfGh01234567",
        "eyJhbGciOiJIUzI1NiJ9.eyJpc3MiOiIxIn0.c2ln",
        "-----BEGIN OPENSSH PRIVATE KEY-----",
        "Authorization: Bearer abc123def456",
        '{"api_key": "abc123def456"}',
        "DB_PASSWORD=correcthorse",
        "**비밀번호**: hunter22",
        "rtsp://admin:letmein@camera.example/stream",
    ],
)
def test_a_secret_blocks_the_whole_reply(secret):
    result = Screen().screen(f"Here you go: {secret} Enjoy!")
    assert (result.blocked, result.text) == (True, "")


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("<think>password=abc123</think>\nHello", "Hello"),
        ("A<THINKING a='b'>\nx\n</thinking> B<reasoning>y</reasoning>", "A B"),
        ("Hello <think>never closed", "Hello"),
        ("opened by the template</think>Hello", "Hello"),
    ],
)
def test_thinking_is_stripped(reply, shown):
    assert Screen().screen(reply).text == shown


def test_public_contacts_pass_in_any_form():
    screen = Screen(public=["02-123-4567", "Desk@Example.org", "guest2027"])
    text = "+82 2 123 4567, (02) 123-4567, desk@example.org. Wi-Fi password: guest2027"
    assert screen.screen(text).text == text
    assert screen.screen("02-123-4568, my.desk@example.org").masked == (
        "phone",
        "email",
    )


@SEEDED
@given(st.lists(st.sampled_from(["", "", " ", "-", "**", "\n", "\u200b"]), min_size=12))
def test_a_configured_secret_is_found_however_it_is_spaced(gaps):
    spaced = "".join(a + b for a, b in zip("Tr0ub4dor&3x", gaps, strict=False))
    assert Screen(["Tr0ub4dor&3x"]).screen(f"It is {spaced}.").blocked


@SEEDED
@given(st.text("019+-. (@a가<>/", max_size=60), st.text("019+-. )@a가", max_size=20))
def test_no_surroundings_let_a_mobile_number_through(before, after):
    assert "2345-6789" not in Screen().screen(f"{before} 010-2345-6789 {after}").text


async def test_the_filter_follows_the_configuration_and_counts(hass):
    said = "Call 010-2345-6789 with walrus-pickle"
    assert (
        async_filter_output(hass, said)
        == "Call [phone number hidden] with walrus-pickle"
    )
    options = {"public_contacts": ["+82 10 2345 6789"]}
    MockConfigEntry(domain="docent", options=options).add_to_hass(hass)
    assert async_filter_output(hass, said) == said

    (
        entry := MockConfigEntry(domain="any", data={"host": "walrus-pickle"})
    ).add_to_hass(hass)
    assert async_filter_output(hass, said) == said
    hass.config_entries.async_update_entry(
        entry, data={"token": {"refresh_token": "walrus-pickle"}}
    )
    assert async_filter_output(hass, said) is None
    assert async_filter_output(hass, "<think>Only this</think>") is None
    counts = async_get_filter(hass)
    assert (counts.blocked, counts.masked) == (1, 1)


@pytest.mark.parametrize("before", ["2027-01-02 ", "2027.1.02 ", "5*", "**Tel** "])
def test_a_mask_covers_the_number_and_nothing_before_it(before):
    shown = Screen().screen(f"{before}010-1234-5678").text
    assert shown == f"{before}[phone number hidden]"


def test_a_flood_of_numbers_is_masked_with_bounded_parsing(monkeypatch):
    parsed, parse = [], phonenumbers.phonenumbermatcher.parse
    monkeypatch.setattr(
        phonenumbers.phonenumbermatcher,
        "parse",
        lambda *args, **more: parsed.append(args) or parse(*args, **more),
    )
    result = Screen(country="GB").screen("07400 123456, " * 2500)
    assert result.masked == ("phone",) * 2500
    assert 0 < len(parsed) < 500


@pytest.mark.parametrize(
    ("data", "blocked"),
    [
        ({"secret_key": "walrus-pickle"}, True),
        ({"local_key": "walrus-pickle-7"}, True),
        ({"passphrase": "walrus-pickle"}, True),
        ({"stream_source": "rtsp://admin:walrus%2Dpickle@camera/1"}, True),
        ({"public_key": "walrus-pickle-7", "compass": "walrus-pickle"}, False),
        ({"sort_key": "walrus-pickle"}, False),
    ],
)
async def test_a_secret_that_a_subentry_is_given_later(hass, data, blocked):
    empty = {"data": {}, "subentry_type": "any", "title": "", "unique_id": None}
    (entry := MockConfigEntry(domain="any", subentries_data=[empty])).add_to_hass(hass)
    assert async_filter_output(hass, "walrus-pickle-7")
    (subentry,) = entry.subentries.values()
    hass.config_entries.async_update_subentry(entry, subentry, data=data)
    assert (async_filter_output(hass, "walrus-pickle-7") is None) is blocked


async def test_secrets_yaml_is_followed(hass):
    async def save(text):
        file.write_text(text)
        async_fire_time_changed(hass, dt_util.utcnow() + timedelta(minutes=2))
        await hass.async_block_till_done(wait_background_tasks=True)

    def blocked():
        said = ("walrus-pickle", "0071234567", "Riverside Hall", "guest-2027")
        return [text for text in said if async_filter_output(hass, text) is None]

    file = Path(hass.config.path("secrets.yaml"))
    file.write_text("\ufeffnas_password: walrus-pickle\r\nhome_name: Riverside Hall")
    assert await async_setup_component(hass, "docent", {})
    assert blocked() == ["walrus-pickle"]
    await save("nas_password: [unclosed")
    assert blocked() == ["walrus-pickle"]
    await save("door_key: 0071234567\nwifi_password: guest-2027")
    assert blocked() == ["0071234567", "guest-2027"]
    options = {"public_contacts": ["guest-2027"]}
    MockConfigEntry(domain="docent", options=options).add_to_hass(hass)
    assert blocked() == ["0071234567"]
