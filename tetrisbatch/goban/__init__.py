"""Is this stone taken?"""
