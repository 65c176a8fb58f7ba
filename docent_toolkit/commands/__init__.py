"""One module for each subcommand of `docent`."""
