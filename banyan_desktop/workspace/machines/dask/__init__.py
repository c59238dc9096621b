"""The two processes that run Dask, and the connection between them."""
