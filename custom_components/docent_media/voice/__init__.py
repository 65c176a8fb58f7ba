"""From a recording to a summary that cites it."""
