"""Roles, and the flow that names operators."""

from contextlib import suppress
from http import HTTPStatus

from custom_components.docent.access import Role, async_register_action
from homeassistant.core import Context
from homeassistant.exceptions import Unauthorized
from homeassistant.setup import async_setup_component


async def allowed(hass, user_id):
    """Return the roles whose actions the user can run."""
    ran = []

    async def handler(call):
        ran.append(Role[call.service.upper()])

    for role in Role:
        async_register_action(hass, "test", role.name, handler, role=role)
        with suppress(Unauthorized):
            await hass.services.async_call(
                "test", role.name, blocking=True, context=Context(user_id=user_id)
            )
    return ran


async def test_roles(hass, hass_admin_user, hass_read_only_user):
    viewer = hass_read_only_user.id
    assert await allowed(hass, None) == list(Role)
    assert await allowed(hass, hass_admin_user.id) == list(Role)
    assert await allowed(hass, "unknown") == []
    assert await allowed(hass, viewer) == [Role.VIEWER]

    flows = hass.config_entries.flow
    form = await flows.async_init("docent", context={"source": "user"})
    done = await flows.async_configure(form["flow_id"], {"operators": [viewer]})
    assert await allowed(hass, viewer) == [Role.VIEWER, Role.OPERATOR]

    options = hass.config_entries.options
    form = await options.async_init(done["result"].entry_id)
    await options.async_configure(form["flow_id"], {})
    assert await allowed(hass, viewer) == [Role.VIEWER]


async def test_metrics_need_a_login(hass, hass_client, hass_client_no_auth):
    assert await async_setup_component(hass, "docent", {})
    known, stranger = await hass_client(), await hass_client_no_auth()
    assert (await known.get("/api/docent/metrics")).status == HTTPStatus.OK
    assert (await stranger.get("/api/docent/metrics")).status == HTTPStatus.UNAUTHORIZED
