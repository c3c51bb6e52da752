"""The one way to run many tasks: on local processes, or on a Dask cluster."""

from halma.cluster.tasks import run_tasks

__all__ = ["run_tasks"]
