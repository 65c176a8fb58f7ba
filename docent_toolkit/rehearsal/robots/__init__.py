"""Simulated robots: one model of motion, behind each make's own protocol."""
