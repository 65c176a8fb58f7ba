"""Events between members and the outside world: CloudEvents, mirrored on MQTT."""
