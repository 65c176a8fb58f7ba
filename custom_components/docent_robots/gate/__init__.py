"""The safety gate: plain Python that takes a clock and knows no Home Assistant.

`admission` decides what enters the `queue`. `errands` propose each next movement, and
`permit` has the last word on it, ten times a second.
"""
