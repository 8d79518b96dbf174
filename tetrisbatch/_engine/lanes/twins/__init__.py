"""The vector code's ideas in plain Python, for one game at a time.

Nothing here runs in the product. It is to be read before the vector code, and
tests/engine/test_twins.py holds each kernel equal to its twin after every move.
"""
