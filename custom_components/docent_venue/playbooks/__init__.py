"""Playbooks: the files in which an exhibit designer writes the journey."""
