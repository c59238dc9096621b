<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>@IDENTIFIER@</id>
  <name>Banyan</name>
  <summary>Agents that prove their work, with an offline memory</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>Apache-2.0</project_license>
  <description>
    <p>
      State a goal for a folder and approve the plan. Agents work on sandboxed copies, and each task is proven by
      running its checks. Your files change only when you merge, and a merge can be undone.
    </p>
    <p>
      An offline memory holds your notes and chats, for you, the agents and other AI tools. There is no account and
      no telemetry.
    </p>
  </description>
  <launchable type="desktop-id">banyan-desktop.desktop</launchable>
  @HOMEPAGE@
  <provides>
    <binary>banyan</binary>
    <binary>banyan-desktop</binary>
    <binary>banyan-mcp</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@VERSION@" date="@DATE@"/>
  </releases>
</component>
