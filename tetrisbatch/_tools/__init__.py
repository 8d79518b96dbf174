"""The commands that stand beside the pipeline: `check`, `show` and `generate`."""
