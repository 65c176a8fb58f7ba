"""The demo: a real broker and Home Assistant, joined to the simulators."""
