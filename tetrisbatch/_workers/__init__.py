"""What is done with a task, and who does it.

    job        the settings that all tasks of a run share
    task       plays tasks: chunk ─► blocks ─► engine ─► records ─► sink ─► results
    results    what comes of that, and how it is gathered
    long_line  plays one segment of a long line by itself
    runners/   run a call in this process, in a pool of processes, or on a cluster

All but the runners serve in a worker, and also in the parent when it plays a task itself.
"""
