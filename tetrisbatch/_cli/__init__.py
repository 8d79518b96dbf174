"""The command line: options, wording, progress bars and exit statuses."""
