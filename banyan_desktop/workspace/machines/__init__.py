"""Runs commands on the user's other computers. This level runs here, and never imports Dask."""
