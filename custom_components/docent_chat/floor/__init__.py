"""Where the bot meets the venue's floor. Chat can look and stop, and never move."""
