"""The sections of Settings, with the names by which a search finds each."""

from banyan_desktop.ui.widgets.lists import Row

EVERYDAY = {
    Row("models", "Models", "cpu"): ("API key", "Local server", "Embedded model", "Prices"),
    Row("running", "Running", "shield-check"): (
        "What needs my approval (autonomy)",
        "Spending caps",
        "Agents at once (workers)",
        "Sandbox",
        "Web search",
    ),
    Row("memory", "Memory", "brain"): (
        "Search model",
        "Languages",
        "Linked folders",
        "Text recognition (OCR)",
        "Learning",
    ),
    Row("clients", "Clients", "broadcast"): ("Other AI tools (MCP)", "Serve over HTTP"),
    Row("keeping", "Backup and privacy", "lock-simple"): ("Backups", "Retention", "Encryption (seals)"),
    Row("desktop", "Desktop", "monitor"): (
        "Theme",
        "Dark mode",
        "Text size",
        "Notifications",
        "Tray",
        "Start at login",
        "Editor",
    ),
}
ADVANCED = {
    Row("project", "This project", "folder"): ("Trust", "Instructions"),
    Row("extensions", "Extensions", "puzzle-piece"): ("MCP servers", "Skills", "Hooks", "Other coding agents"),
    Row("machines", "Machines", "desktop-tower"): ("Other computers (SSH)",),
    Row("access", "Access", "key"): ("Who may read what", "Sharing"),
    Row("packs", "Packs", "package"): (),
    Row("diagnostics", "Diagnostics", "first-aid"): ("Doctor",),
}
