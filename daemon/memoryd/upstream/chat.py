"""Asks the upstream model on a caller's behalf: memory goes into the prompt, and what lasts is captured."""

import asyncio
import logging
import re
from collections.abc import Callable
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from memoryd import context
from memoryd.capture import keeping
from memoryd.core import Core
from memoryd.errors import MemorydError, Unavailable
from memoryd.protocol.base import MAX_TEXT, Placed
from memoryd.protocol.capture import Captured, DialogParams, EventParams, Role
from memoryd.protocol.chat import Answer, Asking, ChatParams, CommitParams
from memoryd.protocol.context import Context
from memoryd.protocol.memories import Memory
from memoryd.scopes.callers import Caller
from memoryd.scopes.places import Place
from memoryd.tokens import clip_to_tokens
from memoryd.upstream import prompts
from memoryd.upstream.link import Upstream

log = logging.getLogger(__name__)

_COMMIT_TASK = (
    "Write the commit message for the change below: a short subject in the imperative and, if the change needs one, a "
    "body that says why. Keep to any conventions for commit messages in the notes. Answer with the message alone."
)
_COMMIT_CONVENTIONS = "commit message format and language"
_CHANGED_FILE = re.compile(r"^diff --git .* b/(.+?)\r?$", re.MULTILINE)
# Some servers put the opening tag into the prompt, so that the answer has only the closing one.
_REASONING = re.compile(
    r"\A(?:(?:\s*<(think|thinking|thought|reasoning)>.*?(?:</\1>|\Z))+|(?:(?!<think>).)*?^</think>)\s*",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_QUERY_TOKENS = 300
_DIFF_TOKENS = 12_000
_LISTED_FILES = 200
_QUOTED_CHARACTERS = 500
_CAPTURED_CHARACTERS = MAX_TEXT // 4


class _Choice(msgspec.Struct):
    message: dict[str, Any]


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    model: str | None = None
    usage: dict[str, Any] | None = None


async def converse(core: Core, caller: Caller, place: Place, params: ChatParams) -> Answer:
    messages = [*params.messages, *([{"role": "user", "content": params.message}] if params.message.strip() else [])]
    asked = next(
        (prompts.text_of(each.get("content")) for each in reversed(messages) if each.get("role") == "user"), ""
    )
    answer = await _ask(core, caller, place, params, messages, [asked])
    said: dict[Role, str] = {
        "user": asked if messages[-1].get("role") == "user" else "",
        "assistant": _REASONING.sub("", answer.content),
    }

    def capture(role: Role, text: str) -> Captured:
        content = context.strip(text)[:_CAPTURED_CHARACTERS]
        return keeping.capture_dialog(core, caller, DialogParams(role=role, content=content, **_place_of(params)))

    for role, text in said.items():
        if text.strip():
            answer.captured += await _keep(capture, role, text)
    return answer


async def summarize_commit(core: Core, caller: Caller, place: Place, params: CommitParams) -> Answer:
    change, topic = await asyncio.to_thread(_describe, params)
    messages = [{"role": "system", "content": _COMMIT_TASK}, {"role": "user", "content": change}]
    answer = await _ask(core, caller, place, params, messages, [_COMMIT_CONVENTIONS, topic])
    answer.content = _REASONING.sub("", answer.content)

    def capture(subject: str) -> Captured:
        event = EventParams(type="task_completed", data={"task": subject, "tags": ["commit"]}, **_place_of(params))
        return keeping.capture_event(core, caller, event)

    lines = (line.strip() for line in answer.content.splitlines())
    # A line that ends with a colon is the model's preamble.
    said = (line for line in lines if line and not line.startswith("```") and not line.endswith((":", "：")))
    if subject := next(said, None):
        answer.captured += await _keep(capture, subject)
    return answer


def _describe(params: CommitParams) -> tuple[str, str]:
    """The change for the model, and its topic for recall. The list of files tells of what a long diff loses."""
    files = "\n".join(_CHANGED_FILE.findall(params.diff)[:_LISTED_FILES])
    parts = {"The author's note": params.message, "Files": files, "Diff": clip_to_tokens(params.diff, _DIFF_TOKENS)}
    change = "\n\n".join(f"{title}:\n{text}" for title, text in parts.items() if text)
    return change, f"{params.message}\n{files}".strip() or params.diff


async def _ask(
    core: Core, caller: Caller, place: Place, params: Asking, messages: list[Any], topics: list[str]
) -> Answer:
    upstream = core.part(Upstream)
    upstream.require()
    model = params.model or core.config.proxy.model
    body = msgspec.json.encode({**({"model": model} if model else {}), "messages": messages, **params.options})
    recalled = Context(text="", ids=[])
    if prompt := prompts.read(body, prompts.CHAT):
        recalled = await core.loop.run_in_executor(core.readers, _recall, core, caller, place, topics)
        body = prompt.extended(recalled.text) if recalled.text else body
    async with upstream.request("POST", "/chat/completions", [("Content-Type", "application/json")], body) as response:
        said = upstream.without_key(await response.read())
    if not response.ok:
        hint = "" if model else " (no model was named: give `model`, or set it under [proxy] in the config)"
        quoted = said.decode(errors="replace").strip()[:_QUOTED_CHARACTERS]
        raise Unavailable(f"the upstream answered {response.status}{hint}: {quoted}")
    try:
        completion = msgspec.json.decode(said, type=_Completion)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Unavailable(f"the upstream's answer is not a chat completion: {error}") from None
    message = completion.choices[0].message
    return Answer(
        content=prompts.text_of(message.get("content")),
        message=message,
        model=completion.model,
        usage=completion.usage,
        recalled=recalled.ids,
        captured=[],
    )


def _recall(core: Core, caller: Caller, place: Place, topics: list[str]) -> Context:
    """One block for each topic that has memories, within one budget."""
    blocks: list[str] = []
    ids: list[str] = []
    budget = core.config.proxy.max_tokens // len(topics)
    for query in filter(None, (prompts.query_for(topic, _QUERY_TOKENS) for topic in topics)):
        found = context.recall(core, caller, place, query, budget, is_known=lambda stored: stored.id in ids)
        blocks += [found.text] if found.text else []
        ids.extend(found.ids)
    return Context(text="\n\n".join(blocks), ids=ids)


async def _keep(capture: Callable[..., Captured], *arguments: str) -> list[Memory]:
    """The answer has been paid for, so a capture that fails must not lose it."""
    try:
        return (await asyncio.to_thread(capture, *arguments)).memories
    except MemorydError as error:
        log.warning("an answer of the upstream was not captured (%s)", type(error).__name__)
        return []


def _place_of(params: Asking) -> dict[str, Any]:
    return {name: getattr(params, name) for name in Placed.__struct_fields__}
