"""Read the files of the bots that people move in from."""
