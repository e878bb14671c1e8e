"""Context for a prompt"""

from memoryd import context
from memoryd.context.brief import FileNotes, Wordings
from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.protocol.context import Context, ContextParams

PARTS = (FileNotes, Wordings)


@command("agent_memory_context", Mode.FREE, action="memory.context")
def prompt_context(call: Call, params: ContextParams) -> Context:
    """Give the memories that bear on `query`, dated, within `maxTokens`, and fenced as `<memoryd-context>`, which no
    stored text can close. An empty query gives the opening brief: standing preferences, constraints and workflow
    state. With no project or session named, only global memories are used. What is returned counts as accessed."""
    return context.recall(call.core, call.caller, call.place, params.query, params.max_tokens)
