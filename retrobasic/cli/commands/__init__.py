"""Each module here is the subcommand of the same name, and calls it `command`."""
