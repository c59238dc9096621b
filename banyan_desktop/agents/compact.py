from banyan_desktop.agents.full import FullWorker as CompactWorker

__all__ = ["CompactWorker"]
