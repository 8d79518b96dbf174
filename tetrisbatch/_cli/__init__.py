"""The command line: options, wording, progress bars and exit statuses."""

import gc

# By default, Python would look for garbage many times during the imports, and find none.
gc.set_threshold(20_000)
