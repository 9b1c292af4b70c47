"""Find CEA-608 data in a picture's packets, without decoding them.

Every form is given as in ATSC A/53: three bytes a pair, of which the first tells the field.
"""

from __future__ import annotations

from collections.abc import Iterator

from newsface.captions.line21 import Pair

FIELD_MARKS = (0xFC, 0xFD)
_A53 = b"\xb5\x00\x31GA94\x03"  # H.264, HEVC and AV1 all wrap it in the same ITU-T T.35 message
_USER_DATA = b"\x00\x00\x01\xb2"  # a start code of MPEG-2
_LONGEST = 400  # bytes in any of the forms
_PADDING = (b"\x80\x80", b"\x00\x00")
_PARITY_HOLDS = [byte.bit_count() % 2 == 1 or byte == 0 for byte in range(256)]


def caption_data(packet: bytes, mpeg2: bool) -> bytes:
    found = _in_mpeg2(packet) if mpeg2 else map(_a53, _unescaped(packet))
    return without_padding(b"".join(found))


def in_ancillary_data(packet: bytes) -> bytes:
    """MXF keeps each frame's caption distribution packet (SMPTE 334) in a track of its own."""
    found = []
    for block in _after(b"\x96\x69", packet):
        at = 10 if block[5:6] == b"\x71" else 5  # past the header, and any timecode
        if block[at : at + 1] == b"\x72":
            found.append(_a53(block[at + 1 : at + 2] + b"\xff" + block[at + 2 :]))
    return without_padding(b"".join(found))


def without_padding(data: bytes) -> bytes:
    triples = (data[at : at + 3] for at in range(0, len(data) - 2, 3))
    return b"".join(t for t in triples if t[0] & 0b110 == 0b100 and t[1:] not in _PADDING)


def pairs_of(data: bytes, field: int, time: float, step: float) -> Iterator[Pair]:
    """One field's pairs, `step` apart. Those that noise has changed are left out."""
    for mark, first, second in zip(data[::3], data[1::3], data[2::3], strict=True):
        if mark & 1 == field and _PARITY_HOLDS[first] and _PARITY_HOLDS[second]:
            yield time, first & 0x7F, second & 0x7F
            time += step


def _after(mark: bytes, packet: bytes) -> Iterator[bytes]:
    at = packet.find(mark)
    while at >= 0:
        at += len(mark)
        yield packet[at : at + _LONGEST]
        at = packet.find(mark, at)


def _unescaped(packet: bytes) -> Iterator[bytes]:
    return (message.replace(b"\x00\x00\x03", b"\x00\x00") for message in _after(_A53, packet))


def _in_mpeg2(packet: bytes) -> Iterator[bytes]:
    """Cable systems send the same captions in two forms, so only the best one is taken."""
    blocks = [block for block in _after(_USER_DATA, packet) if len(block) > 6]
    for marks, read in (((b"GA94\x03",), _a53), ((b"\x03\x81", b"\x03\x01"), _scte20)):
        if chosen := [block[len(marks[0]) :] for block in blocks if block.startswith(marks)]:
            return map(read, chosen)
    return (_dvd(block[4:]) for block in blocks if block.startswith(b"CC\x01\xf8"))


def _a53(data: bytes) -> bytes:
    count = data[0] & 0x1F if data and data[0] & 0x40 else 0
    return data[2 : 2 + 3 * min(count, (len(data) - 2) // 3)]


def _scte20(data: bytes) -> bytes:
    """A count in 5 bits, then 26 bits a pair: priority, field, line, two bytes backwards, a 1."""
    bits = f"{int.from_bytes(data):0{8 * len(data)}b}"
    triples = bytearray()
    for at in range(5, min(5 + 26 * int(bits[:5], 2), len(bits) - 25), 26):
        if field := int(bits[at + 2 : at + 4], 2):
            pair = (int(bits[start : start + 8][::-1], 2) for start in (at + 9, at + 17))
            triples += bytes([FIELD_MARKS[field == 2], *pair])
    return bytes(triples)


def _dvd(data: bytes) -> bytes:
    """The pairs of a whole group of pictures, the two fields by turns."""
    first_field_leads, triples = bool(data[0] & 0x80), bytearray()
    for count, at in enumerate(range(1, len(data) - 2, 3)):
        if data[at] & 0xFE != 0xFE:
            break
        triples += bytes([FIELD_MARKS[count % 2 == first_field_leads]]) + data[at + 1 : at + 3]
    return bytes(triples)
