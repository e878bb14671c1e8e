"""The default model's byte-level BPE tokenizer, run from flat tables.

It gives the ids that the `tokenizers` library gives, which needs over 100 MB and most of a second for this vocabulary.
Text that spells a special token, such as `[MASK]`, stays ordinary text.
"""

import json
from bisect import bisect_left
from hashlib import blake2b
from pathlib import Path

import numpy as np
import regex

TABLES = "tokenizer.npz"
_NO_MERGE = 1 << 30
# The vocabulary lacks a few bytes, such as NUL, and they are dropped.
_ABSENT = -1
# Merging takes quadratic time, so a run of letters longer than any chunk is merged in parts.
_LONGEST_WORD = 1024


class Bpe:
    def __init__(self, folder: Path) -> None:
        with np.load(folder / TABLES) as tables:
            self._words = regex.compile(str(tables["pattern"]))
            self._first, self._last = tables["ends"].tolist()
            self._byte_ids: list[int] = tables["byte_ids"].tolist()
            # A memoryview yields plain ints, several times faster than an array does.
            self._hashes, self._hash_ids = tables["hashes"].data, tables["hash_ids"].data
            self._starts, self._rights = tables["starts"].data, tables["rights"].data
            self._ranks, self._merged = tables["ranks"].data, tables["merged"].data

    def encode(self, text: str, limit: int) -> list[int]:
        """Return at most `limit` ids, counting the two that mark the start and the end."""
        ids = [self._first]
        for match in self._words.finditer(text, concurrent=False):
            word = match[0].encode(errors="replace")
            for start in range(0, len(word), _LONGEST_WORD):
                ids += self._encode_word(word[start : start + _LONGEST_WORD])
                if len(ids) >= limit:
                    return [*ids[: limit - 1], self._last]
        return [*ids, self._last]

    def _encode_word(self, word: bytes) -> list[int]:
        key = _hash(word)
        at = bisect_left(self._hashes, key)
        if at < len(self._hashes) and self._hashes[at] == key:
            return [self._hash_ids[at]]
        ids = [token for byte in word if (token := self._byte_ids[byte]) != _ABSENT]
        ranks = list(map(self._rank, ids, ids[1:], strict=False))
        while ranks and (best := min(ranks)) != _NO_MERGE:
            at = ranks.index(best)
            ids[at : at + 2] = [self._merged[best]]
            del ranks[at]
            if at > 0:
                ranks[at - 1] = self._rank(ids[at - 1], ids[at])
            if at < len(ranks):
                ranks[at] = self._rank(ids[at], ids[at + 1])
        return ids

    def _rank(self, left: int, right: int) -> int:
        end = self._starts[left + 1]
        at = bisect_left(self._rights, right, self._starts[left], end)
        return int(self._ranks[at]) if at < end and self._rights[at] == right else _NO_MERGE


def write_tables(tokenizer_json: Path, folder: Path) -> None:
    """Store the vocabulary sorted by hash, and the merges sorted by their left and then their right token."""
    spec = json.loads(tokenizer_json.read_bytes())
    vocabulary: dict[str, int] = spec["model"]["vocab"]
    alphabet = _alphabet()
    to_bytes = str.maketrans({letter: byte for byte, letter in enumerate(alphabet)})
    hashes = np.array([_hash(token.translate(to_bytes).encode("latin-1")) for token in vocabulary], np.uint64)
    merges = [(vocabulary[a], vocabulary[b], vocabulary[a + b]) for a, b in spec["model"]["merges"]]
    lefts, rights, merged = np.array(merges, np.int32).T
    by_hash, by_pair = np.argsort(hashes), np.lexsort((rights, lefts))
    template = spec["post_processor"]
    ends = [template["special_tokens"][template["single"][at]["SpecialToken"]["id"]]["ids"][0] for at in (0, -1)]
    np.savez(
        folder / TABLES,
        pattern=spec["pre_tokenizer"]["pretokenizers"][0]["pattern"]["Regex"],
        ends=ends,
        byte_ids=[vocabulary.get(letter, _ABSENT) for letter in alphabet],
        hashes=hashes[by_hash],
        hash_ids=np.array(list(vocabulary.values()), np.int32)[by_hash],
        starts=np.searchsorted(lefts[by_pair], np.arange(len(vocabulary) + 1)).astype(np.int32),
        rights=rights[by_pair],
        ranks=by_pair.astype(np.int32),
        merged=merged,
    )


def _alphabet() -> list[str]:
    """Return the letter that spells each byte in a vocabulary: itself if it is visible, else the next past 255."""
    spare = iter(range(256, 512))
    return [chr(byte if chr(byte).isprintable() and byte != 32 else next(spare)) for byte in range(256)]


def _hash(word: bytes) -> int:
    return int.from_bytes(blake2b(word, digest_size=8).digest())
