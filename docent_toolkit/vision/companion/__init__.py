"""`docent vision`: what needs pixels. Frames and features stay in memory."""
