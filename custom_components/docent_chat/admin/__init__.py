"""The view in which admins manage what bots are told, know and remember."""
