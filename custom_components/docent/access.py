"""Who may do what.

Any Home Assistant user can call a plainly registered action, so each of ours
checks its caller here.
"""

from collections.abc import Callable, Coroutine
from enum import IntEnum
from typing import Any

from homeassistant.auth.models import User
from homeassistant.core import (
    Context,
    HomeAssistant,
    ServiceCall,
    ServiceResponse,
    SupportsResponse,
    callback,
)
from homeassistant.exceptions import Unauthorized
from homeassistant.helpers.typing import VolSchemaType

from .const import CONF_OPERATORS
from .settings import async_listed


class Role(IntEnum):
    """What a user may do. Each role includes the ones before it."""

    VIEWER = 1
    """Looks, and may stop the robots."""
    OPERATOR = 2
    """Commands, resets and approves."""
    ADMIN = 3
    """Configures."""


@callback
def async_role_of(hass: HomeAssistant, user: User) -> Role:
    """Return a user's role."""
    if user.is_admin:
        return Role.ADMIN
    if user.id in async_listed(hass, CONF_OPERATORS):
        return Role.OPERATOR
    return Role.VIEWER


async def async_require(
    hass: HomeAssistant, context: Context | None, role: Role
) -> None:
    """Raise Unauthorized unless the caller has the role.

    A call without a user comes from an automation, which only an admin can write.
    """
    if context is None or context.user_id is None:
        return
    user = await hass.auth.async_get_user(context.user_id)
    if user is None or not user.is_active or async_role_of(hass, user) < role:
        raise Unauthorized(context=context)


@callback
def async_register_action(
    hass: HomeAssistant,
    domain: str,
    name: str,
    handler: Callable[[ServiceCall], Coroutine[Any, Any, ServiceResponse]],
    *,
    role: Role,
    schema: VolSchemaType | None = None,
    supports_response: SupportsResponse = SupportsResponse.NONE,
) -> None:
    """Register an action that only callers with the role can run."""

    async def guarded(call: ServiceCall) -> ServiceResponse:
        await async_require(hass, call.context, role)
        return await handler(call)

    hass.services.async_register(domain, name, guarded, schema, supports_response)
