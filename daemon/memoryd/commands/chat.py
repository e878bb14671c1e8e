"""Asking the upstream model"""

from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.protocol.chat import Answer, ChatParams, CommitParams
from memoryd.upstream import chat


@command("host_bridge_chat", Mode.LONG, action="chat")
async def converse(call: Call, params: ChatParams) -> Answer:
    """Ask the upstream model, with the memories that bear on the user's last message. What is worth keeping of that
    message and of the answer is captured."""
    return await chat.converse(call.core, call.caller, call.place, params)


@command("host_bridge_summarize_commit", Mode.LONG, action="summarize-commit")
async def summarize_commit(call: Call, params: CommitParams) -> Answer:
    """Have the upstream model write a commit message for a diff, with the memories that bear on commit messages and on
    the changed files. Its subject is captured as a completed task."""
    return await chat.summarize_commit(call.core, call.caller, call.place, params)
