"""A Spot that the unmodified `bosdyn-client` can drive, over TLS gRPC."""
