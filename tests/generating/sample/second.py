"""Second things"""

from typing import Literal

from memoryd.dispatch.table import Mode, command
from memoryd.protocol.base import Placed, Result


class Page(Result):
    state: Literal["open", "shut"] = "open"


NOTIFICATIONS = {"second_turned": Page}


@command("second_page", Mode.READ)
def page(call, params: Placed) -> Page:
    """Read the page."""


@command("second_nothing", Mode.READ)
def nothing(call, params: Placed) -> None:
    """Do nothing."""
