"""What one task may do about its goal's peers."""

import asyncio
from collections.abc import Sequence

from banyan_desktop.kernel.budget.meter import Meter
from banyan_desktop.kernel.peers import peers
from banyan_desktop.kernel.peers.peers import Peer
from banyan_desktop.kernel.run.context import AgentRequestError, GoalRun, Suspended
from banyan_desktop.kernel.state import graph, mail
from banyan_desktop.kernel.state.records import Goal, Role, Task, TaskState
from banyan_desktop.store.journal import FOLLOW_SECONDS
from banyan_desktop.workspace.commands.shell import in_thread


class PeerClient:
    def __init__(self, run: GoalRun, task: Task, meter: Meter) -> None:
        self._run, self._store, self._task, self._meter = run, run.store, task, meter

    async def survey(self) -> tuple[Peer, list[Peer]]:
        """Describes its own goal, and the others."""
        store, own = self._store, self._run.goal()
        others = [goal for goal in peers.with_work(store, own.folder) if goal.id != own.id][: peers.MAX_PEERS]
        return await in_thread(lambda: (peers.describe(store, own), [peers.describe(store, one) for one in others]))

    def claim(self, patterns: Sequence[str]) -> None:
        with self._run.writing_for(self._task):
            peers.claim(self._store, self._run.goal(), patterns)

    def release(self, patterns: Sequence[str]) -> None:
        with self._run.writing_for(self._task):
            peers.release(self._store, self._run.goal(), patterns)

    def send(self, key: str, peer_id: str, text: str) -> None:
        with self._run.writing_for(self._task):
            recipient = self._find(peer_id)
            if recipient.state.ended and not recipient.is_conversation:
                raise AgentRequestError("That goal has ended, so nobody would read this.")
            peers.send(self._store, self._run.goal(), recipient, f"{self._task.id}/{key}", self._run.redact(text))

    def news(self) -> dict[str, tuple[str, str]]:
        hears = self._task.role.writes or self._task.role == Role.ASSISTANT
        return peers.news(self._store, self._run.goal()) if hears else {}

    async def wait(self, peer_id: str) -> Peer:
        """Waits until a peer is no longer alive. The assistant also stops waiting when the user writes."""
        store, peer = self._store, self._find(peer_id)
        if peers.is_alive(store, peer):
            with self._run.writing_for(self._task) as task:
                peers.require_no_cycle(store, self._run.goal(), peer)
                is_assistant = task.role == Role.ASSISTANT
                graph.block(store, task, peer.id, TaskState.RUNNING if is_assistant else TaskState.WAITING)
            if not is_assistant:
                raise Suspended
            # It holds no worker slot that the peer could need.
            while peers.is_alive(store, peer) and not mail.waiting(store, "tasks.id = ?", task.id):
                self._meter.idle(FOLLOW_SECONDS)
                await asyncio.sleep(FOLLOW_SECONDS)
                peer = next(iter(store.goals("goals.id = ?", peer.id)), peer)
            with self._run.writing_for(self._task) as task:
                store.move_task(task, TaskState.RUNNING)
        return await in_thread(lambda: peers.describe(store, peer))

    def _find(self, peer_id: str) -> Goal:
        own = self._run.goal()
        if found := self._store.goals(
            "goals.id = ? AND goals.id != ? AND project_id = ?", peer_id, own.id, own.project_id
        ):
            return found[0]
        raise AgentRequestError(f"There is no peer “{peer_id}”. List them to get their ids.")
