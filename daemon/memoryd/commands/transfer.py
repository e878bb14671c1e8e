"""Export and import"""

from functools import partial

from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.protocol.transfer import Exported, Imported, TransferParams


@command("agent_memory_export", Mode.LONG, owner_only=True)
def export_memories(call: Call, params: TransferParams) -> Exported:
    """Write one partition, or all, to a private file. JSON Lines holds every field and can be imported; Markdown is for
    reading. A file that is there already is replaced once the new one is whole."""
    from memoryd.transfer import exporting

    return exporting.export(call.core, params, partial(call.progress, "Exporting"))


@command("agent_memory_import", Mode.LONG, owner_only=True)
def import_memories(call: Call, params: TransferParams) -> Imported:
    """Read an export, mem0's JSON, the MCP memory server's file, or Markdown notes. Each record goes into
    `memoryScope`, else the partition that it names, else the caller's. One that is older than the stored memory goes
    into its history. Importing twice adds nothing, so an import that was cancelled can be run again."""
    from memoryd.transfer import importing

    return importing.run(call.core, params, partial(call.progress, "Importing"))
