"""Fixtures of the agents' tests."""

from .fixtures import agent_id, model

__all__ = ["agent_id", "model"]
