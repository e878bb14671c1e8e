"""Capture"""

from memoryd.capture import keeping
from memoryd.capture.mirroring import Mirroring
from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.protocol.capture import Captured, DialogParams, EventParams, Extracted, ExtractParams

PARTS = (keeping.Capturing, Mirroring)


@command("agent_memory_capture_dialog", Mode.FREE, action="memory.capture_dialog")
def capture_dialog(call: Call, params: DialogParams) -> Captured:
    """Keep the sentences of a message that will matter later; often there are none. They go to the named project, or
    are global if there is none or they say that they hold everywhere. Give `timestamp` for past dialog: capturing it
    again then adds nothing, and brings back nothing that was since deleted, archived or superseded."""
    return keeping.capture_dialog(call.core, call.caller, params)


@command("agent_memory_capture_event", Mode.FREE, action="memory.capture_event")
def capture_event(call: Call, params: EventParams) -> Captured:
    """Keep an event. By its `type`, `data` needs `task`, `feature`, `decision`, `preference`, `error` or `milestone`.
    It may hold `description`, `solution` and `tags`; other keys become metadata. The same event within the configured
    window is kept once."""
    return keeping.capture_event(call.core, call.caller, params)


@command("agent_memory_extract", Mode.FREE, action="memory.extract")
def extract(call: Call, params: ExtractParams) -> Extracted:
    """Show what capture would keep of a message, and store nothing."""
    return keeping.extract(call.core, params.content, params.role, params.preset)
