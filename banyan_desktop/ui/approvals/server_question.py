"""An MCP server's question: a form to fill in, or a page to visit."""

import json
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from banyan_desktop.app.requests.kinds.server import ANSWER_GOES, CALL_REPEATS, name_host
from banyan_desktop.app.views.records import RequestView
from banyan_desktop.errors import InputError
from banyan_desktop.extensions.servers.forms import describe_field, read_answer
from banyan_desktop.store.request_payloads import FormField, ServerQuestion
from banyan_desktop.ui.approvals.panels import Panel
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Button, Dropdown, Field, check_box, labelled
from banyan_desktop.ui.widgets.layout import Sheet, card, column, remark, row
from banyan_desktop.ui.widgets.opening import open_outside
from banyan_desktop.ui.widgets.text import Line, Text


class ServerQuestionPanel(Panel):
    def __init__(self, session: WindowSession, view: RequestView, question: ServerQuestion) -> None:
        self._question = question
        self._values: dict[str, Callable[[], object]] = {}
        self._problem = Text(tone="failed")
        self._problem.hide()
        super().__init__(session, view)

    def title(self) -> str:
        wish = "asks you to visit a page" if self._question.url else "has a question"
        return f"The server “{self._question.server}” {wish}"

    def buttons(self) -> list[Button]:
        verb = "I have done it" if self._question.url else "Send the answer" if self._question.fields else "Agree"
        return [Button(verb, self.approve, "check", "primary"), Button("Decline", self.deny)]

    def approve(self) -> None:
        if not self._question.fields:
            super().approve()
            return
        text = json.dumps({name: read() for name, read in self._values.items()})
        try:
            read_answer(self._question.fields, text)
        except InputError as error:
            self._problem.setText(str(error))
            self._problem.show()
        else:
            self.answer(text)

    def build(self) -> list[QWidget]:
        question = self._question
        parts: list[QWidget] = [card(Text(question.message))]
        if question.url:
            visit = Button("Open the page", lambda: open_outside(question.url), "arrow-square-out")
            host = remark("globe", f"The page is on {name_host(question.url)}.", "needs_you", face="strong")
            parts += [host, card(Text(question.url, "mono")), row(visit, None)]
        elif question.fields and self.is_open:
            parts += [remark("warning", ANSWER_GOES, "needs_you"), *map(self._build_control, question.fields)]
        during = remark("hard-drives", f"It asks during a call of {question.tool}. {CALL_REPEATS}", text_tone="dim")
        return [self._problem, Sheet(*parts, during, self.goal_remark(), gap=12)]

    def _build_control(self, field: FormField) -> QWidget:
        title, default = f"{field.title} (required)" if field.required else field.title, field.default
        if field.type == "array" and field.options:
            chosen = default if isinstance(default, list) else []
            boxes = {value: check_box(text, value in chosen) for value, text in field.options.items()}
            self._values[field.name] = lambda: [value for value, box in boxes.items() if box.isChecked()]
            hint = [Text(field.description, "small", "dim")] if field.description else []
            return column(Line(title, "small", "dim"), *boxes.values(), *hint, gap=4)
        if field.options or field.type == "boolean":
            choice = Dropdown(title, {"": "Leave it out", **(field.options or {"true": "Yes", "false": "No"})})
            choice.choose(json.dumps(default) if isinstance(default, bool) else str(default or ""))
            self._values[field.name] = lambda: choice.value
            return labelled(choice, field.description)
        shown = ", ".join(default) if isinstance(default, list) else "" if default is None else str(default)
        entry = Field(title, shown, hint=describe_field(field))
        self._values[field.name] = entry.text
        return labelled(entry, field.description)
