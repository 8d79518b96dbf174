"""Run calls in this process, in a pool of worker processes, or on a cluster.

    runner           the interface of all three, and the one for this process
    pool, process    the pool, and one of its workers
    cluster, dask    any `concurrent.futures` executor, and Dask's
    packets          how a call and its results travel
    slot_file        memory through which their bulk travels
    shared_buffers   memory whose content need not travel

Nothing here knows what the calls do.
"""
