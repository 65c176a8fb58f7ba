"""Frigate servers: their HTTP API, their MQTT topics and their configuration."""
