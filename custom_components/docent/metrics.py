"""The Prometheus registry that members declare their metrics in."""

from aiohttp import hdrs, web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    generate_latest,
)

from homeassistant.components.http import KEY_HASS, HomeAssistantView

# Apart from the default registry, which core's Prometheus integration serves.
REGISTRY = CollectorRegistry()

SERVICE_UP = Gauge(
    "docent_service_up",
    "Whether all of a member's entries are loaded.",
    ["service"],
    registry=REGISTRY,
)
ALERTS = Counter(
    "docent_alerts", "Alerts that were raised.", ["kind"], registry=REGISTRY
)


class MetricsView(HomeAssistantView):
    """Serve the metrics to any logged-in user."""

    url = "/api/docent/metrics"
    name = "api:docent:metrics"

    async def get(self, request: web.Request) -> web.Response:
        """Return the text exposition."""
        hass = request.app[KEY_HASS]
        return web.Response(
            body=await hass.async_add_executor_job(generate_latest, REGISTRY),
            headers={hdrs.CONTENT_TYPE: CONTENT_TYPE_LATEST},
        )
