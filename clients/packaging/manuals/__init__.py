"""Makes man pages and shell completions from what the programs print for --help."""
