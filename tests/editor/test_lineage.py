import random

from memoryd.editor.lineage import Lineage, fingerprint


def text_of(lines):
    return "".join(f"{line}\n" for line in lines)


def test_in_any_order_of_events_the_buffer_ends_as_the_disk_plus_the_typing():
    for seed in range(1000):
        play(random.Random(seed), seed)


def play(chance, seed):
    disk = buffer = text_of(["# Shop", "", "- rule a", "- rule b", "", "## Notes", "", "prose"])
    lineage, typed, is_dirty, offer = Lineage(disk, is_replayed=False), [], False, None
    lineage.disk_was(disk)
    lineage.buffer_was(fingerprint(buffer))
    for count, event in enumerate([*chance.choices("wwwttllaasr", k=20), *"tla"]):
        if event == "w":
            lines = disk.splitlines()
            rules = [at for at, line in enumerate(lines) if line.startswith("- rule")]
            at, new = chance.choice(rules), f"- rule {count}"
            lines[at : at + 1] = chance.choice([[new], [lines[at], new], [] if rules[1:] else [new]])
            lineage.written(disk, disk := text_of(lines))
        elif event == "t":
            lines = buffer.splitlines()
            if typed and chance.random() < 0.5:
                lines[lines.index(typed[-1])] = typed[-1] = f"{typed[-1]}x"
            else:
                typed.append(f"mine {count}")
                lines.insert(chance.randint(0, len(lines)), typed[-1])
            buffer, is_dirty, offer = text_of(lines), True, None
        elif event == "l":
            lineage.disk_was(disk)
            offer = lineage.wanted(buffer, disk)
        elif event == "a" and offer:
            buffer, is_dirty, offer = offer, is_dirty or offer != buffer, None
        elif event == "s" and is_dirty and without_typing(buffer) == without_typing(disk):
            disk, is_dirty = buffer, False
        elif event == "r" and not is_dirty:
            buffer, offer = disk, None
        if event in "tar":
            lineage.buffer_was(fingerprint(buffer))
    assert without_typing(buffer) == without_typing(disk), seed
    assert sorted(line for line in buffer.splitlines() if line.startswith("mine")) == sorted(typed), seed


def without_typing(text):
    return [line for line in text.splitlines() if not line.startswith("mine")]
