"""A finished result. Merging, discarding or keeping it closes the request."""

from banyan_desktop.app.requests.handler import DecisionScope, Headline, RequestHandler, Services
from banyan_desktop.app.views import wording
from banyan_desktop.kernel.results import results
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.store.request_payloads import MergeOffer
from banyan_desktop.store.requests import RequestState


class MergeHandler(RequestHandler[MergeOffer]):
    def headline(self, store: TaskStore) -> Headline:
        root = store.task(self.request.goal_id)
        title = "Verified and ready to merge" if root.verified else f"Done: {wording.grade(root).lower()}"
        return Headline(title, f"{store.goal(root.id).title.rstrip('.')}.\n{wording.proof_summary(root)}")

    def next_step(self, goal_id: str) -> str:
        return (
            f"Your folder is unchanged. See the result with “banyan recovery inspect {goal_id}”, and apply it with "
            f"“banyan recovery merge {goal_id}”."
        )

    def outcome(self) -> str:
        words = {RequestState.APPROVED: "merged", RequestState.DENIED: "discarded"}
        return words.get(self.request.state, "kept or published as a branch")

    def approve(self, services: Services, reach: DecisionScope) -> bool:
        return self.is_open and results.merge(services.store, self.request.goal_id) is not None

    def deny(self, services: Services, reach: DecisionScope, note: str | None) -> bool:
        if self.is_open:
            results.discard(services.store, self.request.goal_id)
        return self.is_open

    def on_decided(self, services: Services) -> None:
        """Does nothing, since no task waits for it."""
