"""The venue's fixtures."""

from tests.docent_agents.fixtures import agent_id, model  # noqa: F401

from .fixtures import fleet, hall, people  # noqa: F401
