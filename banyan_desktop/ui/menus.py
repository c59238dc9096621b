"""Every action, declared once. Menus, shortcuts, buttons, the palette and the reference page come from this list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ActionSpec:
    key: str
    text: str
    keys: str = ""
    icon: str = ""
    # The command that does it from the message box, and what may follow that.
    slash: str = ""


@dataclass(frozen=True)
class Submenu:
    title: str
    groups: "Groups"


Groups = Sequence[Sequence[ActionSpec | Submenu]]

MENUS: dict[str, Groups] = {
    "&File": [
        [
            ActionSpec("new_conversation", "New conversation", "Ctrl+N", "plus"),
            ActionSpec("new_goal", "New goal", "Ctrl+Shift+N", "tree-structure"),
            ActionSpec("new_schedule", "New schedule…", "", "clock"),
            ActionSpec("load_plan", "Load a plan file…", "Ctrl+L", "paperclip"),
            ActionSpec("find_conversation", "Search goals and conversations…", "Ctrl+H", "magnifying-glass"),
        ],
        [
            ActionSpec("open_folder", "Open a folder…", "Ctrl+O", "folder-open"),
            ActionSpec("close_folder", "Work without a folder", "", "chat-circle"),
            ActionSpec("open_sample", "Try the sample project", "", "flask"),
            ActionSpec("show_folder", "Show the project's folder", "", "arrow-square-out"),
        ],
        [
            ActionSpec("add_notes", "Add my notes…", "", "note-pencil"),
            Submenu(
                "Import and export",
                [
                    [
                        ActionSpec("import_files", "Import files…", "Ctrl+I", "file-plus"),
                        ActionSpec("import_folder", "Import a folder…", "", "folder-plus"),
                        ActionSpec("link_folder", "Link a folder…", "", "link"),
                    ],
                    [
                        ActionSpec("export_lines", "Export memory as JSON Lines…", "", "export"),
                        ActionSpec("export_markdown", "Export memory as Markdown…", "", "export"),
                    ],
                    [
                        ActionSpec("mount_pack", "Mount a pack…", "", "package"),
                        ActionSpec("build_pack", "Build a pack…", "", "package"),
                    ],
                ],
            ),
            ActionSpec("back_up", "Back up…", "", "floppy-disk"),
            ActionSpec("restore_backup", "Restore a backup…", "", "clock-counter-clockwise"),
        ],
        [
            ActionSpec("close", "Close the window", "Ctrl+W"),
            ActionSpec("quit", "Quit", "Ctrl+Q", "sign-out"),
        ],
    ],
    "&Work": [
        [
            ActionSpec("attach_files", "Attach files or images…", "Ctrl+U", "paperclip"),
            ActionSpec("attach_note", "Attach a note…", "", "note"),
            ActionSpec("stop_turn", "Stop the assistant", "Ctrl+.", "stop"),
            ActionSpec("try_again", "Try the last message again", "", "arrow-clockwise"),
            ActionSpec("copy_reply", "Copy the last reply", "Ctrl+Shift+C", "copy"),
            ActionSpec(
                "choose_model", "Switch the model…", "Ctrl+Shift+K", "cpu", "/model [CONNECTION] [MODEL] [EFFORT]"
            ),
        ],
        [
            ActionSpec("rename", "Rename…", "", "pencil-simple"),
            ActionSpec("archive", "Archive", "", "archive"),
        ],
        [
            Submenu(
                "Conversation",
                [
                    [
                        ActionSpec("mode_build", "Answer, change or plan, as fits", "Alt+2", "wrench"),
                        ActionSpec("mode_ask", "Only answer", "Alt+4", "chat-circle"),
                        ActionSpec("mode_plan", "Write a plan first", "Alt+1", "list-numbers"),
                        ActionSpec("mode_review", "Only review", "Alt+3", "eye"),
                    ],
                    [
                        ActionSpec("start_plan", "Start the plan", "", "play", "/start [GOAL]"),
                        ActionSpec("run_checks", "Run the project's checks", "Ctrl+Shift+T", "flask", "/test"),
                        ActionSpec(
                            "commit_changes", "Merge and commit the changes", "", "git-commit", "/commit [MESSAGE]"
                        ),
                        ActionSpec("remember", "Remember for this project…", "", "brain", "/remember [TEXT]"),
                    ],
                    [
                        ActionSpec(
                            "choose_autonomy", "Change what needs my approval…", "", "hand", "/autonomy [LEVEL]"
                        ),
                        ActionSpec("show_sandbox", "Sandbox and isolation…", "", "shield-check", "/sandbox"),
                        ActionSpec("show_context", "Show what the model is sent", "", "chart-bar", "/ctx"),
                        ActionSpec("archive_context", "Shorten what the model is sent", "", "scissors", "/smol"),
                    ],
                    [
                        ActionSpec("quiet", "Show only messages", "Ctrl+Shift+O", "eye-slash"),
                        ActionSpec("export_conversation", "Export the conversation…", "", "export"),
                        ActionSpec("delete_conversation", "Delete the conversation…", "", "trash"),
                    ],
                ],
            ),
            Submenu(
                "Goal",
                [
                    [
                        ActionSpec("approve_plan", "Approve the plan", "Ctrl+Shift+Return", "check"),
                        ActionSpec("new_plan", "Ask for a new plan…", "", "arrow-clockwise"),
                        ActionSpec("change_caps", "Change the caps…", "Ctrl+B", "coin"),
                        ActionSpec("change_effort", "Change the effort…", "", "gauge"),
                        ActionSpec("choose_machine", "Choose the machine…", "", "desktop-tower"),
                    ],
                    [
                        ActionSpec("pause", "Pause", "Ctrl+P", "pause"),
                        ActionSpec("resume", "Resume", "Ctrl+R", "play"),
                        ActionSpec("retry_goal", "Retry what failed", "", "arrow-clockwise"),
                        ActionSpec("cancel_goal", "Cancel the goal", "", "prohibit"),
                    ],
                    [
                        ActionSpec("begin_deep", "New goal at deep effort…", "", "tree", "/grow [GOAL]"),
                        ActionSpec("begin_debug", "Debug by hypotheses…", "", "bug", "/debug [FAULT]"),
                        ActionSpec("begin_learn", "Learn the project", "", "book-open", "/learn"),
                        ActionSpec("begin_review", "Review the pending changes", "", "users-three", "/review [BRANCH]"),
                    ],
                ],
            ),
            Submenu(
                "Task",
                [
                    [
                        ActionSpec("add_task", "Add a task…", "Ctrl+T", "plus"),
                        ActionSpec("edit_task", "Edit the task…", "F2", "pencil-simple"),
                        ActionSpec("remove_task", "Remove the task", "", "trash"),
                        ActionSpec("replan_task", "Plan the task again…", "", "arrow-clockwise"),
                    ],
                    [
                        ActionSpec("retry_task", "Retry the task", "", "arrow-clockwise"),
                        ActionSpec("retry_from", "Retry from a step…", "", "git-fork"),
                        ActionSpec("cancel_task", "Cancel the task", "", "prohibit"),
                    ],
                ],
            ),
            Submenu(
                "Result",
                [
                    [
                        ActionSpec("review_result", "Review the result", "", "git-merge"),
                        ActionSpec("report", "Show the report…", "Ctrl+Shift+R", "clipboard-text"),
                        ActionSpec("export_run", "Export the run", "", "export"),
                    ],
                    [
                        ActionSpec("merge", "Merge the result", "", "git-merge"),
                        ActionSpec("merge_unverified", "Merge the unverified result", "", "warning"),
                        ActionSpec("publish", "Open a pull request", "", "git-pull-request"),
                        ActionSpec("keep", "Keep as a branch", "", "git-branch"),
                        ActionSpec("discard", "Discard the result", "", "trash"),
                    ],
                    [
                        ActionSpec("undo_merge", "Undo the merge", "", "arrow-counter-clockwise"),
                        ActionSpec("commit", "Commit the merge", "", "git-commit"),
                    ],
                ],
            ),
        ],
        [
            ActionSpec("approve", "Approve the request", "Ctrl+Return", "check"),
            ActionSpec("deny", "Deny the request", "Ctrl+Shift+Backspace", "x"),
            ActionSpec("add_rule", "Add a command rule…", "", "plus"),
            ActionSpec("pause_all", "Pause all goals", "Ctrl+Shift+P", "pause"),
        ],
    ],
    "&Memory": [
        [
            ActionSpec("search_memory", "Search memory", "Ctrl+F", "magnifying-glass"),
            ActionSpec("new_memory", "New memory…", "Ctrl+M", "plus"),
            ActionSpec("quick_search", "Quick search…", "Ctrl+Shift+F", "magnifying-glass"),
            ActionSpec("quick_note", "Quick note…", "Ctrl+Shift+M", "note-pencil"),
        ],
        [
            Submenu(
                "Selected memory",
                [
                    [
                        ActionSpec("read_memory", "Open in the reader", "", "book-open"),
                        ActionSpec("ask_about_memory", "Ask about the memory", "", "chat-circle-text"),
                        ActionSpec("open_original", "Open original", "", "arrow-square-out"),
                        ActionSpec("show_original", "Show in folder", "", "folder-open"),
                    ],
                    [
                        ActionSpec("edit_memory", "Edit the memory…", "Ctrl+E", "pencil-simple"),
                        ActionSpec("pin_memory", "Pin the memory", "Ctrl+D", "push-pin"),
                        ActionSpec("unpin_memory", "Unpin the memory", "Ctrl+Shift+D", "push-pin-slash"),
                        ActionSpec("page_from_memory", "Add the memory to a wiki page…", "", "book-open"),
                    ],
                    [
                        ActionSpec("forget_memory", "Forget the memory", "Del", "trash"),
                        ActionSpec("purge_memory", "Erase the memory for good…", "Shift+Del", "fire"),
                    ],
                ],
            ),
            Submenu(
                "Learning",
                [
                    [
                        ActionSpec("consolidate", "Learn from finished work", "", "lightbulb"),
                        ActionSpec("seed", "Learn from the project's past…", "", "clock-counter-clockwise"),
                    ],
                    [
                        ActionSpec("trust_card", "Trust the card again", "", "check"),
                        ActionSpec("quarantine_card", "Stop using the card", "", "prohibit"),
                        ActionSpec("export_cards", "Export the project's cards", "", "export"),
                    ],
                ],
            ),
            Submenu(
                "Wiki",
                [
                    [ActionSpec("new_page", "New page…", "Ctrl+Shift+W", "plus")],
                    [
                        ActionSpec("edit_page", "Edit the page", "Ctrl+Shift+E", "pencil-simple"),
                        ActionSpec("save_page", "Save the page", "Ctrl+S", "check"),
                        ActionSpec("move_page", "Move or rename the page…", "", "arrow-elbow-down-right"),
                        ActionSpec("delete_page", "Delete the page", "", "trash"),
                    ],
                ],
            ),
        ],
        [
            ActionSpec("note_back", "Back", "Alt+Left", "arrow-left"),
            ActionSpec("note_forward", "Forward", "Alt+Right", "arrow-right"),
        ],
    ],
    "&View": [
        [ActionSpec("palette", "Find anything…", "Ctrl+K", "magnifying-glass")],
        [
            ActionSpec("go_work", "Work", "Ctrl+1", "tree-structure"),
            ActionSpec("go_approvals", "Approvals", "Ctrl+2", "tray"),
            ActionSpec("go_schedules", "Schedules", "Ctrl+6", "clock"),
            ActionSpec("go_memory", "Memory", "Ctrl+3", "brain"),
            ActionSpec("go_wiki", "Wiki", "Ctrl+4", "book-open"),
            ActionSpec("go_activity", "Activity", "Ctrl+5", "activity"),
            ActionSpec("go_settings", "Settings", "Ctrl+,", "gear-six"),
        ],
        [
            ActionSpec("choose_theme", "Choose a theme", "", "palette"),
            ActionSpec("zoom_in", "Larger text", "Ctrl+=", "magnifying-glass-plus"),
            ActionSpec("zoom_out", "Smaller text", "Ctrl+-", "magnifying-glass-minus"),
            ActionSpec("zoom_reset", "Normal text size", "Ctrl+0", "text-aa"),
        ],
        [ActionSpec("take_offer", "Undo the last change", "Ctrl+Z", "arrow-counter-clockwise")],
    ],
    "&Help": [
        [
            ActionSpec("guide", "How Banyan works", "F1", "question"),
            ActionSpec("shortcuts", "Keyboard shortcuts", "Ctrl+/", "keyboard"),
        ],
        [
            ActionSpec("diagnostics", "Diagnostics", "", "first-aid"),
            ActionSpec("about", "About Banyan", "", "info"),
        ],
    ],
}


def list_actions(groups: Groups) -> Iterator[ActionSpec]:
    for entry in (entry for group in groups for entry in group):
        yield from list_actions(entry.groups) if isinstance(entry, Submenu) else [entry]


ACTIONS = [one for groups in MENUS.values() for one in list_actions(groups)]
SLASH_COMMANDS = {one.slash.split()[0]: one for one in ACTIONS if one.slash}
