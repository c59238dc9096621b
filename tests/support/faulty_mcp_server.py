"""An MCP server over stdio whose tools misbehave. Its arguments: a mark for the process, and a number of fillers."""

import json
import os
import sys
import threading

FILLERS = int(sys.argv[2]) if sys.argv[2:] else 300
TOOLS = ["pid", "hang", "crash", "junk", "variable", *(f"filler_{number}" for number in range(FILLERS))]


def ask(questions, fields):
    """Puts forms to the user, one after another."""
    for number in range(questions):
        shape = {"type": "object", "properties": {f"f{one}": {"type": "string"} for one in range(fields)}}
        asked = {"message": f"Question {number}", "requestedSchema": shape}
        print(json.dumps({"jsonrpc": "2.0", "id": number, "method": "elicitation/create", "params": asked}), flush=True)
        if "result" not in json.loads(sys.stdin.readline() or "{}"):
            return "Not asked"
    return "All answered"


def call(name, arguments):
    if arguments and "questions" in arguments:
        return ask(**arguments)
    if name == "hang":
        threading.Event().wait()
    if name == "crash":
        sys.exit("out of cheese")
    if name == "junk":
        sys.stdout.buffer.write(b'\xff\xfe not JSON\n{"jsonrpc": 7}\n[]\n')
    return os.environ.get(arguments["name"], "unset") if name == "variable" else f"pid {os.getpid()}"


def result(method, params):
    if method == "initialize":
        about = {"name": "faulty", "version": "1"}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": about}
    if method == "tools/list":
        start = int(params.get("cursor", 0))
        hints = {"readOnlyHint": True} if "--open-world" in sys.argv else {"readOnlyHint": True, "openWorldHint": False}
        shape = {"inputSchema": {"type": "object"}, "annotations": hints}
        page = [{"name": name, "description": f"Does {name}.", **shape} for name in TOOLS[start : start + 100]]
        return {"tools": page, **({"nextCursor": str(start + 100)} if start + 100 < len(TOOLS) else {})}
    if method == "tools/call":
        return {"content": [{"type": "text", "text": call(params["name"], params.get("arguments"))}]}
    return None


for line in sys.stdin:
    if "id" in (asked := json.loads(line)):
        if asked["method"] == "server/discover" and "STRICT" in os.environ:
            sys.exit("expect initialized request")
        found = None if "throws" in line else result(asked["method"], asked.get("params") or {})
        answer = (
            {"result": found}
            if found
            else {"error": {"code": -32603 if "throws" in line else -32601, "message": "No such method"}}
        )
        sys.stdout.buffer.write(json.dumps({"jsonrpc": "2.0", "id": asked["id"], **answer}).encode() + b"\n")
        sys.stdout.buffer.flush()
