"""The task graph, scheduler, verification and recovery. Nothing here calls a model."""
