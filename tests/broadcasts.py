"""Put CEA-608 captions into recordings, and splice and damage them, as broadcasting does."""

import re
from fractions import Fraction
from itertools import cycle, islice

import av
from av.bitstream import BitStreamFilterContext

ROLL_UP, RETURN, ROW_15, ROW_14, BACKSPACE = 0x1425, 0x142D, 0x1470, 0x1450, 0x1421
LOAD, CLEAR, FLIP, ERASE, PAINT, TEXT = 0x1420, 0x142E, 0x142F, 0x142C, 0x1429, 0x142A
PADDING = b"\x80\x80"


def pairs(*script):
    """Codes are sent twice, and letters two at a time, all with odd parity."""
    data = b""
    for item in script:
        plain = item.to_bytes(2) * 2 if isinstance(item, int) else item.encode("latin-1")
        data += plain + b"\0" * (len(plain) % 2)
    data = bytes(byte if byte.bit_count() % 2 else byte | 0x80 for byte in data)
    return [data[at : at + 2] for at in range(0, len(data), 2)]


def rolling(lines, rate):
    """One pair a frame. `lines` maps the second at which each starts to its words."""
    frames = {}
    for second, line in lines.items():
        first = max(round(second * rate), max(frames, default=-1) + 1)
        frames |= enumerate(pairs(ROLL_UP, RETURN, line), first)
    return frames


def triples(first, second=PADDING):
    return b"\xfc" + first + b"\xfd" + second


def a53(data):
    return b"GA94\x03" + bytes([0x40 | len(data) // 3, 0xFF]) + data + b"\xff"


def scte20(data):
    bits = f"{len(data) // 3:05b}"
    for mark, *pair in zip(data[::3], data[1::3], data[2::3], strict=True):
        bits += f"00{mark % 2 + 1:02b}01011" + "".join(f"{byte:08b}"[::-1] for byte in pair) + "1"
    bits += "0000"
    return b"\x03\x81" + int(bits.ljust(-(-len(bits) // 8) * 8, "0"), 2).to_bytes(
        -(-len(bits) // 8)
    )


def dvd(data):
    return b"CC\x01\xf8\x82\xff" + data[1:3] + b"\xfe" + data[4:6]


def _with_data(packet, codec, data, form):
    if codec == "mpeg2video":
        at = packet.index(b"\x00\x00\x01\x01")
        return packet[:at] + b"\x00\x00\x01\xb2" + form(data) + packet[at:]
    message = b"\xb5\x00\x31" + a53(data)
    header, picture = (
        (b"\x4e\x01", rb"[\x00-\x2a]") if codec == "hevc" else (b"\x06", b"[\x01\x21\x41\x65]")
    )
    at = re.search(b"\x00\x00\x01" + picture, packet).start()
    unit = b"\x00\x00\x01" + header + bytes([4, len(message)]) + message + b"\x80"
    return packet[:at] + unit + packet[at:]


def captioned(source, target, first_field, second_field=None, form=a53, **options):
    """Copy a transport stream into any container, with caption data in every frame."""
    with av.open(str(source)) as whole, av.open(str(target), "w", **options) as out:
        copies = {each.index: out.add_stream_from_template(each) for each in whole.streams}
        picture = whole.streams.video[0]
        for packet in (packet for packet in whole.demux() if packet.size):
            data = bytes(packet)
            if packet.stream is picture:
                frame = round(
                    (packet.pts - picture.start_time) * packet.time_base * picture.base_rate
                )
                fields = (each.get(frame, PADDING) for each in (first_field, second_field or {}))
                data = _with_data(data, picture.codec_context.name, triples(*fields), form)
            copy = av.Packet(data)
            copy.time_base, copy.is_keyframe = packet.time_base, packet.is_keyframe
            copy.pts, copy.dts = packet.pts - picture.start_time, packet.dts - picture.start_time
            copy.duration, copy.stream = packet.duration, copies[packet.stream_index]
            out.mux(copy)
    return target


def with_tracks(source, target, tracks):
    """Add caption tracks, each a codec and its packets: (start, seconds, bytes)."""
    with av.open(str(source)) as whole, av.open(str(target), "w") as out:
        copies = {each.index: out.add_stream_from_template(each) for each in whole.streams}
        packets = []
        for codec, pieces in tracks:
            stream = out.add_mux_stream(codec)
            stream.time_base = Fraction(1, 1000)
            for start, seconds, data in pieces:
                packet = av.Packet(data)
                packet.stream, packet.time_base = stream, Fraction(1, 1000)
                packet.pts = packet.dts = round(start * 1000)
                packet.duration = round(seconds * 1000)
                packets.append(packet)
        for packet in (packet for packet in whole.demux() if packet.size):
            packet.stream = copies[packet.stream_index]
            packets.append(packet)
        out.mux(sorted(packets, key=lambda packet: (packet.dts or 0) * packet.time_base))
    return target


def as_ancillary_data(data):
    """By FFmpeg, so that this is not our own reading of the standard."""
    converter = BitStreamFilterContext("eia608_to_smpte436m=cdp_frame_rate=25", "eia_608")
    return bytes(converter.filter(av.Packet(data))[0])


def joined(target, *parts):
    target.write_bytes(b"".join(part.read_bytes() for part in parts))
    return target


def damaged(path, start, end, fill=b"\0"):
    """Overwrite the bytes between two shares of the file."""
    data = bytearray(path.read_bytes())
    first, last = int(len(data) * start), int(len(data) * end)
    data[first:last] = bytes(islice(cycle(fill), last - first))
    path.write_bytes(data)
    return path


def without(source, target, lost, restamp=lambda kind, time: 0, **options):
    """Copy all but the packets that `lost(kind, time)` picks, moving each by `restamp` seconds."""
    with av.open(str(source)) as whole, av.open(str(target), "w", **options) as out:
        copies = {each.index: out.add_stream_from_template(each) for each in whole.streams}
        origin = whole.streams[0].start_time * whole.streams[0].time_base
        for packet in (packet for packet in whole.demux() if packet.size):
            where = packet.stream.type, packet.pts * packet.time_base - origin
            if not lost(*where):
                shift = round(restamp(*where) / packet.time_base)
                packet.pts += shift
                packet.dts = None if packet.dts is None else packet.dts + shift
                packet.stream = copies[packet.stream_index]
                out.mux(packet)
    return target
