"""Install, update and removal through core's Marketplace, on a stand-in GitHub."""

import base64
import json
import zipfile

import aiohttp
from aiohttp import web
import pytest

from docent_toolkit import SUITE
from docent_toolkit.cli import CommandError, main
from docent_toolkit.demo.config_folder import bind_to_loopback
from docent_toolkit.demo.core import Core
from docent_toolkit.demo.flows import ENTRY_FLOWS, Flows
from docent_toolkit.demo.home import Home
from docent_toolkit.demo.state import State
from docent_toolkit.rehearsal import async_serve
from docent_toolkit.rehearsal.model.server import RehearsalModel

REPOSITORY = "example/docent"
MANIFEST = "custom_components/docent/manifest.json"
LAUNCHER = """
import sys
from homeassistant.__main__ import main
from homeassistant.components.marketplace import profiles
profiles.PROFILES["default"] = profiles.DownloadProfile(
    id="default", operator="", uses_github_account=True,
    api="{url}", github="{url}", raw="{url}/raw", catalog="{url}/catalog",
)
sys.exit(main())
"""


def github(releases):  # noqa: C901
    """Serve a repository whose releases are {tag: archive}, the newest last."""
    files = ["hacs.json", "README.md", MANIFEST]
    folders = sorted(
        {"custom_components"}
        | {f"custom_components/{p.name}" for p in SUITE.glob("custom_components/d*")}
    )

    async def answer(request):
        path = request.path.removeprefix(f"/repos/{REPOSITORY}")
        match path.strip("/").split("/"):
            case [""]:
                body = {"id": 1, "full_name": REPOSITORY, "default_branch": "main"}
            case ["releases"]:
                assets = [{"name": "docent.zip", "download_count": 0}]
                body = [{"tag_name": t, "assets": assets} for t in reversed(releases)]
            case ["git", "trees", _]:
                kinds = dict.fromkeys(folders, "tree") | dict.fromkeys(files, "blob")
                body = {"tree": [{"path": p, "type": k} for p, k in kinds.items()]}
            case ["contents", *name] if "/".join(name) in files:
                content = base64.b64encode(SUITE.joinpath(*name).read_bytes())
                body = {"type": "file", "content": content.decode()}
            case ["raw", _, _, _, *name] if "/".join(name) in files:
                return web.FileResponse(SUITE.joinpath(*name))
            case [_, _, "releases", "download", tag, "docent.zip"]:
                return web.FileResponse(releases[tag])
            case ["catalog", kind, _]:
                body = [] if kind in ("removed", "critical") else {}
            case ["rate_limit"]:
                body = {"resources": {"core": {"remaining": 5000, "reset": 0}}}
            case ["commits" | "branches", _]:
                body = {"sha": "a" * 40, "commit": {"sha": "a" * 40}}
            case _:
                return web.json_response({"message": "Not Found"}, status=404)
        return web.json_response(body)

    app = web.Application()
    app.router.add_get("/{path:.*}", answer)
    return app


def next_release(archive, target):
    """Copy an archive with one member and every blueprint changed."""
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            changed = name.endswith("docent_agents/.docent-release") or (
                name.startswith("bundle/blueprints/") and name.endswith(".yaml")
            )
            new.writestr(name, old.read(name) + b"# newer\n" * changed)
    return target


def empty_home(config, port):
    (config / "configuration.yaml").write_text("frontend:\n")
    bind_to_loopback(config, port)
    entries = config / ".storage" / "core.config_entries"
    stored = json.loads(entries.read_text())
    stored["data"]["entries"][0].update(disabled_by=None, data={"token": "connected"})
    entries.write_text(json.dumps(stored))
    own = config / "custom_components" / "neighbour"
    own.mkdir(parents=True)
    (own / "__init__.py").touch()
    manifest = {"domain": "neighbour", "name": "Neighbour", "version": "1.0.0"}
    (own / "manifest.json").write_text(json.dumps(manifest))


async def test_install_update_and_removal(loopback, tmp_path):
    config, releases = tmp_path / "home", {"v1": tmp_path / "1.zip"}
    assert main(["archive", str(releases["v1"])]) == 0
    state = State(config)
    empty_home(config, state.port("ha"))
    blueprints = config / "blueprints" / "automation"

    def installed():
        return {path.name for path in config.glob("custom_components/[!_]*")}

    async def issues():
        found = await home.command("repairs/list_issues")
        return {i["issue_id"]: i for i in found["issues"] if i["domain"] == "docent"}

    async def restart():
        await core.async_stop()
        await core.async_start()
        await home.async_started()
        (entry,) = await home.command("config_entries/get", domain="docent_agents")
        return entry["state"]

    async with (
        async_serve(github(releases)) as url,
        async_serve(RehearsalModel("a-key").app) as model,
        aiohttp.ClientSession() as http,
    ):
        launcher = ("-c", LAUNCHER.format(url=url))
        core = Core(config, state.port("ha"), tmp_path / "core.log", launcher)
        home = Home(http, f"http://127.0.0.1:{core.port}")
        flows = Flows(home, state)
        try:
            await core.async_start()
            await home.async_onboard("password")
            await home.async_started()
            await home.command("marketplace/warning/accept")
            await home.command(
                "marketplace/repositories/add",
                repository=REPOSITORY,
                category="integration",
            )
            await home.command("marketplace/repository/install", repository="1")
            assert installed() == {"neighbour", "docent"}

            parts = ["docent_agents", "docent_kakao", "docent_venue"]
            done = await flows.run(ENTRY_FLOWS, {"handler": "docent"}, {"parts": parts})
            assert installed() == {"neighbour", "docent", "docent_chat", *parts}
            assert (blueprints / "homeassistant" / "motion_light.yaml").exists()
            assert not (blueprints / "docent" / "lock_when_away.yaml").exists()
            assert main(["check", str(config / "docent")]) == 0
            account = {"provider": "claude", "api_key": "a-key", "base_url": model}
            await flows.entry("model", "docent_agents", account)

            edited = blueprints / "docent" / "fallback.yaml"
            edited.write_text(mine := edited.read_text() + "# mine\n")
            (zones := config / "docent" / "zones.yaml").write_text("zones: {}")
            releases["v2"] = next_release(releases["v1"], tmp_path / "2.zip")
            await home.command(
                "marketplace/repository/install", repository="1", version="v2"
            )
            assert await restart() == "not_loaded"
            assert list(await issues()) == ["restart_required"]
            assert await restart() == "loaded"
            assert not await issues()
            assert (edited.read_text(), zones.read_text()) == (mine, "zones: {}")
            assert "# newer" in (edited.parent / "cue_incident.yaml").read_text()

            with pytest.raises(CommandError):
                await home.command("marketplace/repository/uninstall", repository="1")
            entry = done["result"]["entry_id"]
            await home.request("DELETE", f"/api/config/config_entries/entry/{entry}")
            left = (await issues())["members_left"]["translation_placeholders"]
            assert left == {"members": "docent_agents"}
            await home.command("marketplace/repository/uninstall", repository="1")
            assert installed() == {"neighbour", "docent_agents"}
        finally:
            await core.async_stop()
