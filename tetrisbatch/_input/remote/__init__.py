"""Inputs at URLs. `http` reads the web, and `stores` every other scheme, such as s3://."""
