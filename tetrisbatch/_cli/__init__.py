"""The command line: options, wording, progress bars and exit statuses.

Start at `main`. It reads the commonest runs itself, and leaves all else to typer's `app`. There,
each subcommand has the module of its name, which declares its options. Both ways lead to `games`,
which does the work of `run` and `stats`. The other modules serve these:

    options      the options that several commands share
    help         the layout of --help
    formats      which format `run` writes
    hints        which option may mend a bad line
    progress     the progress bar
    secrecy      keeps passwords out of messages
    exits        turns errors and signals into a message and a status
    small_files  shares the files of `fillit` and `captures` among workers

The strict `fillit` command has an entry point of its own, `fillit_script`. Both Fillit commands use
`fillit_notice` to say what a long search is proving.
"""

import gc

# By default, Python would look for garbage many times during the imports, and find none.
gc.set_threshold(20_000)
