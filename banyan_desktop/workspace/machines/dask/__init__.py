"""The processes that import Dask: its scheduler, a worker, and a client of an existing cluster."""
