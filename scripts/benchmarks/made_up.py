"""Made-up memories and memory files of any size, the same in every run."""

import itertools
import json
import random
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

_START = datetime(2021, 1, 1, tzinfo=UTC)
_RARE = 20


class Writer:
    """Its words are drawn from a vocabulary of 20,000 by Zipf's law."""

    def __init__(self) -> None:
        self._chance = chance = random.Random(8)
        self._words = ["".join(chance.choices("aeioubdgklmnprstv", k=chance.randint(3, 9))) for _ in range(20_000)]
        self._weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self._words) + 1)))

    def sentence(self, words: int = 18) -> str:
        return " ".join(self._chance.choices(self._words, cum_weights=self._weights, k=words)).capitalize() + "."

    def text(self, size: int) -> str:
        return "\n".join(self.sentence() for _ in range(size // 100))[:size]

    def memories(self, count: int) -> Iterator[dict[str, Any]]:
        """A third have the tag `common`, one in twenty is a preference, and one in fifty a session's. The others lie in
        40 projects. Only the 20 oldest have the tag `rare` and the project `dormant`; only the next 20 are global."""
        for number in range(count):
            memory: dict[str, Any] = {
                "id": f"m{number}",
                "content": self.sentence(),
                "createdAt": (_START + timedelta(minutes=number)).isoformat(),
                "tags": [f"topic{self._chance.randrange(200)}", *["common"] * (number % 3 == 0)],
                "category": None if number % 20 else "preference",
            }
            if number < _RARE:
                memory |= {"tags": ["rare"], "level": "project", "projectId": "dormant"}
            elif number < 2 * _RARE:
                memory |= {"level": "global"}
            elif number % 50 == 1:
                memory |= {"level": "session", "sessionId": f"s{number // 500}"}
            else:
                memory |= {"level": "project", "projectId": f"p{self._chance.randrange(40)}"}
            yield memory

    def agents_file(self, size: int) -> str:
        """Sections of prose, lists, code and tables, and a long list of preferences."""
        parts = ["# Handbook\n\n## User Preferences\n\n", *(f"- {self.sentence(9)}\n" for _ in range(size // 1000))]
        while sum(map(len, parts)) < size:
            items = "".join(f"- {self.sentence(12)}\n" for _ in range(12))
            rows = "".join(f"| {self.sentence(2)} | {self.sentence(5)} |\n" for _ in range(3))
            parts.append(
                f"\n## {self.sentence(3)} {len(parts)}\n\n{self.text(400)}\n\n{items}\n"
                f"```sh\nmake {self.sentence(3)}\n```\n\n| Name | Use |\n|---|---|\n{rows}"
            )
        return "".join(parts)


def write_lines(path: Path, memories: Iterable[dict[str, Any]]) -> str:
    """Write a file that `agent_memory_import` reads, and return its path."""
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(f"{json.dumps(memory)}\n" for memory in memories)
    return str(path)
