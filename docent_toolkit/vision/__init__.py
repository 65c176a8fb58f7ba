"""What vision needs outside Home Assistant: replay, calibration and the companion."""
