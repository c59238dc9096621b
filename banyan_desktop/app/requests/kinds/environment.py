"""Something that a check lacks in its sandbox. Approving gives it to the project."""

from banyan_desktop.app.requests.handler import DecisionScope, RequestHandler, Services, require_once
from banyan_desktop.kernel.checks.check_runs import fault_from
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.store.request_payloads import EnvironmentRemedy
from banyan_desktop.store.requests import RequestState


class EnvironmentHandler(RequestHandler[EnvironmentRemedy]):
    title = "A check lacks something"

    def particulars(self) -> dict[str, str]:
        command = fault_from(self.payload.fault).command
        approving = f"Approving does the same as “{command}”." if command else "Approve once you have."
        denying = "Denying fails the task, and keeps its work for a retry. With a note, its agent goes on instead."
        return {"The check": self.payload.check, "To decide": f"{approving} {denying}"}

    def next_step(self, goal_id: str) -> str:
        command = fault_from(self.payload.fault).command
        remedy = f"That is “{command}”. Do it with " if command else ""
        return self._needs_you(f"{remedy}“banyan approve {self.request.id}”, then “banyan run {goal_id}”")

    def approve(self, services: Services, reach: DecisionScope) -> bool:
        require_once(reach)
        if self.is_open:
            fault = fault_from(self.payload.fault)
            services.access.remedy(services.store.goal(self.request.goal_id).folder, fault)
            lifecycle.add_permission(services.store, self.request.goal_id, fault.remedy, fault.value)
        return self._decide(services, RequestState.APPROVED)
