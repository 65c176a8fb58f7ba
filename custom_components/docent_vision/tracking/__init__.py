"""From Frigate's boxes to people on the floor, in plain Python with a clock."""
