"""The rehearsal model: scripted replies, over the providers' real protocols."""
