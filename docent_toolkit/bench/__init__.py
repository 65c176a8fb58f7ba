"""Long measurements. Each module is one subcommand of `docent bench`."""
