"""Frigate 0.18, as Home Assistant meets it: its MQTT messages and its HTTP API."""
