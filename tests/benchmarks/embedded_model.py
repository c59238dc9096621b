"""Time and memory of the embedded model: python tests/benchmarks/embedded_model.py [MODEL_ID]

Installation is measured only if the model is not installed yet. Needs Linux, where peak memory is in kilobytes.
"""

import asyncio
import colorsys
import inspect
import resource
import sys
import time

from banyan_desktop.models.embedded import EmbeddedModel, install, is_installed
from banyan_desktop.models.messages import FenceShape, JsonShape, ModelRequest, Prompt
from banyan_desktop.settings.connections import EMBEDDED_MODEL

CHOICE = {
    "type": "object",
    "properties": {"tallest": {"enum": [f"Tree {number}" for number in range(20)]}, "sure": {"type": "boolean"}},
    "required": ["tallest", "sure"],
    "additionalProperties": False,
}


class Clock:
    def __init__(self):
        self.started = time.monotonic()
        self.first_text = None

    def elapsed(self):
        return time.monotonic() - self.started

    def text(self, delta):
        self.first_text = self.first_text or self.elapsed()

    def sent(self):
        pass

    def received(self, piece):
        pass

    def notice(self, message):
        pass


def print_peak_memory():
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9:.2f} GB")


async def measure_installation(model_id):
    clock, stages = Clock(), {}
    await install(model_id, lambda progress: stages.setdefault(progress.stage, clock.elapsed()))
    ends = [*list(stages.values())[1:], clock.elapsed()]
    for (stage, start), end in zip(stages.items(), ends, strict=True):
        print(f"{stage}: {end - start:.1f} s")
    print_peak_memory()


async def measure(model, label, prompt, **options):
    clock = Clock()
    usage = (await model.reply(ModelRequest("", [Prompt(prompt)], **options), clock)).usage
    read, whole = usage.input_tokens - usage.cached_tokens, clock.elapsed()
    print(
        f"{label}: {whole:.1f} s; read {read} of {usage.input_tokens} tokens, {read / clock.first_text:.1f} a second; "
        f"wrote {usage.output_tokens}, {(usage.output_tokens - 1) / (whole - clock.first_text):.1f} a second",
        flush=True,
    )


async def measure_replies(model_id):
    model = EmbeddedModel(model_id)
    clock = Clock()
    await model.reply(ModelRequest("", [Prompt("Hello")], max_tokens=1), clock)
    print(f"start, load and first token: {clock.elapsed():.1f} s")
    notes = " ".join(f"Tree {number} is {number * 3} metres tall." for number in range(20))
    await measure(model, "new text", f"{notes}\nTell a story about a storm.", max_tokens=30)
    await measure(model, "JSON, same prefix", f"{notes}\nWhich is the tallest?", shape=JsonShape(CHOICE))
    clock = Clock()
    stories = [
        ModelRequest("", [Prompt(f"Tell a story about a {one}.")], max_tokens=20) for one in ("fox", "cat", "ox")
    ]
    await asyncio.gather(*(model.reply(story, Clock()) for story in stories))
    print(f"three requests at once: {clock.elapsed():.1f} s")
    # Python's own colorsys.py, which is at hand everywhere.
    file = "".join(inspect.getsource(colorsys).splitlines(keepends=True)[:100])
    # The limit is about the file's length. The model may otherwise go on to make up the rest of the module.
    task = f"```python\n{file}```\n\nRename ONE_SIXTH to SIXTH, and write out the whole changed file."
    await measure(model, "rewriting 100 lines", task, shape=FenceShape("python"), max_tokens=1000)
    await model.close()
    print_peak_memory()


async def main(model_id=EMBEDDED_MODEL):
    if not is_installed(model_id):
        await measure_installation(model_id)
    await measure_replies(model_id)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
