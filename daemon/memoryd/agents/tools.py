"""The MCP tools. Each is a type of arguments, whose docstring the model reads, and which runs the daemon's commands."""

import asyncio
import os
from typing import Annotated, Any, ClassVar, Literal

import msgspec
from msgspec import Meta

from memoryd.agents import working
from memoryd.context import fence
from memoryd.core import Core, Peer
from memoryd.dispatch.call import Call
from memoryd.dispatch.running import Dispatcher
from memoryd.errors import BadParams, NotFound
from memoryd.protocol.memories import Memory
from memoryd.protocol.project_memory import StepStatus
from memoryd.tokens import clip_to_tokens
from memoryd.workspaces.opening import Workspaces

_HIT_TOKENS = 250

_Id = Annotated[str, Meta(description="An id that memory_search or memory_add gave.")]
_Statement = Annotated[str, Meta(description="One statement that makes sense without this conversation.")]


class Agent:
    """One MCP connection. `root` is the top of its project."""

    def __init__(self, core: Core, peer: Peer, root: str | None) -> None:
        self.core, self.peer, self.root = core, peer, root
        # Looking for nested files takes a while in a large project, so it does not wait for the first search.
        self._begin_opening()

    async def run(self, method: str, **params: Any) -> Any:
        call = Call(self.core, self.peer.caller, self.peer)
        given = {name: value for name, value in ({"root": self.root} | params).items() if value is not None}
        result = await self.core.part(Dispatcher).run(call, method, given)
        for action in call.afterwards:
            action()
        return result

    async def run_on_file(self, method: str, **params: Any) -> Any:
        """The connection is not passed on, since an MCP client would not know the notifications of a change."""
        if self.root is None:
            raise BadParams("there is no project here: the agent's working folder is the user's home or lies above it")
        return await self.core.part(Dispatcher).run(
            Call(self.core, self.peer.caller), method, params | {"root": self.root}
        )

    async def open_file(self) -> None:
        """As a rule this costs nothing, or one `stat` in a project that has no memory file."""
        if await asyncio.shield(self._opening):
            is_due = self._generation != self.core.part(Workspaces).generation
        else:
            is_due = working.has_top_file(self.core, self.root)
        if is_due:
            self._begin_opening()
            await asyncio.shield(self._opening)

    def _begin_opening(self) -> None:
        self._generation = self.core.part(Workspaces).generation
        self._opening = self.core.spawn(asyncio.to_thread(working.open_file, self.core, self.peer.caller, self.root))


class Tool(msgspec.Struct, forbid_unknown_fields=True):
    name: ClassVar[str]
    title: ClassVar[str]
    effect: ClassVar[Literal["reads", "adds", "replaces"]]

    async def run(self, agent: Agent) -> str:
        raise NotImplementedError


class Search(Tool):
    """Search long-term memory for the user's preferences, this project's conventions, past decisions and solved
    problems. Use it before work that earlier sessions may bear on. It matches by meaning and by keyword, best first;
    the last hits may be unrelated."""

    name, title, effect = "memory_search", "Search memory", "reads"

    query: Annotated[str, Meta(description="A question or keywords, in any language. Empty gives the standing rules.")]
    limit: Annotated[int, Meta(ge=1, le=50, description="The most hits to give.")] = 5
    tags: Annotated[list[str], Meta(description="Only memories that have all of these tags.")] = []

    async def run(self, agent: Agent) -> str:
        if not (self.query.strip() or self.tags):
            return (await agent.run("agent_memory_context")).text or "No standing rules are stored."
        await agent.open_file()
        found = await agent.run("agent_memory_search", query=self.query, limit=self.limit, tags=self.tags)
        items = [_item(hit, clip_to_tokens(hit.content, _HIT_TOKENS)) for hit in found.results]
        return fence.enclose(items) if items else "Nothing was found."


class Get(Tool):
    """Read the whole of a memory that memory_search cut short with an ellipsis."""

    name, title, effect = "memory_get", "Read a memory", "reads"

    id: _Id

    async def run(self, agent: Agent) -> str:
        memory = await agent.run("agent_memory_get", id=self.id)
        return fence.enclose([_item(memory, memory.content)])


class Add(Tool):
    """Remember something for later sessions and the user's other agents: a preference, a rule, a decision with its
    reason, or how a problem was solved. Do not store passing details of the task, or secrets."""

    name, title, effect = "memory_add", "Remember", "adds"

    content: _Statement
    category: Annotated[
        str, Meta(description="preference or constraint, which open every session; or decision, fact, error_resolved.")
    ] = ""
    tags: list[str] = []
    everywhere: Annotated[bool, Meta(description="True if it holds in all projects, not only this one.")] = False

    async def run(self, agent: Agent) -> str:
        indexed = await agent.run(
            "agent_memory_index",
            content=self.content,
            category=self.category or None,
            tags=self.tags,
            source="tool",
            level="global" if self.everywhere else None,
        )
        outcome = "Already known as" if indexed.status == "duplicate" else "Remembered as"
        return f"{outcome} {indexed.id}" + (", with its secrets removed" if indexed.redacted else "")


class Update(Tool):
    """Replace the text of a memory that is wrong or out of date. The user can restore the earlier text."""

    name, title, effect = "memory_update", "Correct a memory", "replaces"

    id: _Id
    content: _Statement

    async def run(self, agent: Agent) -> str:
        before = await agent.run("agent_memory_get", id=self.id)
        # A captured memory's title is the start of its text, and would go on saying what is now wrong.
        title = {"title": ""} if before.captured else {}
        await agent.run("agent_memory_update", id=self.id, content=self.content, **title)
        return f"Updated {self.id}"


class Forget(Tool):
    """Hide a memory that no longer holds, or that the user asks you to forget. The user can restore it."""

    name, title, effect = "memory_forget", "Forget a memory", "replaces"

    id: _Id

    async def run(self, agent: Agent) -> str:
        if not (await agent.run("agent_memory_delete", id=self.id)).deleted:
            raise NotFound(f"there is no memory with the id {self.id}")
        return f"Forgot {self.id}"


class ReadProject(Tool):
    """Read a summary of this project's AGENTS.md as it is now: its preferences, choices and workflow state."""

    name, title, effect = "project_memory_read", "Read project memory", "reads"

    async def run(self, agent: Agent) -> str:
        summary = await agent.run_on_file("project_memory_summary")
        return fence.enclose([fence.item([], summary.text)]) if summary.text else "The project's memory file is empty."


class AppendToProject(Tool):
    """Add an entry to this project's AGENTS.md, which is in the repository and which the whole team reads. For what
    is personal to the user, use memory_add."""

    name, title, effect = "project_memory_append", "Add to project memory", "adds"

    content: _Statement
    section: Annotated[str, Meta(description="preferences, choices, or any heading of the file.")] = "choices"

    async def run(self, agent: Agent) -> str:
        await agent.run_on_file("project_memory_append_entry", section=self.section, content=self.content)
        return f"Added to {self.section}"


class SetStep(Tool):
    """Set the status of a step in the workflow table of this project's AGENTS.md, so that the next session knows where
    the work stands. A new step is added."""

    name, title, effect = "project_memory_workflow", "Set a workflow step", "replaces"

    step: Annotated[str, Meta(description="The step's name.")]
    status: StepStatus

    async def run(self, agent: Agent) -> str:
        await agent.run_on_file("project_memory_update_workflow", step=self.step, status=self.status)
        return f"{self.step}: {self.status}"


TOOLS = {tool.name: tool for tool in (Search, Get, Add, Update, Forget, ReadProject, AppendToProject, SetStep)}


def _item(memory: Memory, text: str) -> str:
    labels = [memory.id, memory.created_at.date().isoformat()]
    if memory.path:
        labels.append(f"{os.path.basename(memory.path)}:{memory.line}")
    if memory.state != "active":
        labels.append(memory.state)
    titled = memory.title and memory.title.rstrip("….") not in memory.content
    return fence.item(labels, f"{memory.title}\n{text}" if titled else text)
