"""Small images in each format that stb_image reads. Those that Pillow lacks are packed here."""

import io
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from PIL import Image

SIZES = ((1, 1), (9, 5), (37, 26))
# The first column and row of each pass over an interlaced PNG, and their strides.
PASSES = (
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
)
PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
SAVED = [
    *(("PNG", mode, {}) for mode in ("1", "L", "LA", "P", "RGB", "RGBA")),
    ("PNG", "RGB", {"compress_level": 0}),
    *(("JPEG", "RGB", {"subsampling": it, "quality": 95 - 40 * it}) for it in range(3)),
    *(("JPEG", mode, {"progressive": it}) for mode in ("L", "RGB", "CMYK") for it in (False, True)),
    *(("GIF", "P", {"interlace": it}) for it in (False, True)),
    *(("BMP", mode, {}) for mode in ("1", "L", "P", "RGB", "RGBA")),
    *(
        ("TGA", mode, {"rle": it})
        for mode in ("L", "LA", "P", "RGB", "RGBA")
        for it in (False, True)
    ),
    *(("PPM", mode, {}) for mode in ("L", "RGB")),
]


def picture(rng: Random, width: int, height: int) -> Image.Image:
    """Noise above and one colour below, so that there are both literals and runs."""
    noise = rng.randbytes(4 * width * (height // 2))
    return Image.frombytes("RGBA", (width, height), noise.ljust(4 * width * height, b"\x60"))


def saved(image: Image.Image, form: str, **options: object) -> bytes:
    image.save(out := io.BytesIO(), form, **options)
    return out.getvalue()


def png(rng: Random, width: int, height: int, colour: int, depth: int, variant: str) -> bytes:
    """Every row has a filter drawn for it."""

    def chunk(name: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    rows, interlaced = b"", variant == "interlaced"
    for x, y, across, down in PASSES if interlaced else [(0, 0, 1, 1)]:
        if length := (len(range(x, width, across)) * PNG_CHANNELS[colour] * depth + 7) // 8:
            for _ in range(y, height, down):
                rows += bytes([rng.randrange(5)]) + rng.randbytes(length)
    header = struct.pack(">IIBBBBB", width, height, depth, colour, 0, 0, interlaced)
    chunks = [chunk(b"CgBI", bytes(4))] * (variant == "iphone") + [chunk(b"IHDR", header)]
    if colour == 3:
        chunks.append(chunk(b"PLTE", rng.randbytes(3 << depth)))
    if variant == "transparent" and colour < 4:
        chunks.append(chunk(b"tRNS", bytes(2 * PNG_CHANNELS[colour])))
    # Apple's form has no zlib header. The checksum stays, since stb_image reads ahead.
    chunks.append(chunk(b"IDAT", zlib.compress(rows)[2 * (variant == "iphone") :]))
    return b"".join([b"\x89PNG\r\n\x1a\n", *chunks, chunk(b"IEND", b"")])


def hdr(rng: Random, width: int, height: int) -> bytes:
    head = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode()
    if width < 8:
        return head + rng.randbytes(4 * width * height)
    channel = bytes([128 + width - 3, 129, 3, 1, 2, 3])
    return head + (struct.pack(">BBH", 2, 2, width) + 4 * channel) * height


def psd(rng: Random, width: int, height: int, channels: int, depth: int, packed: bool) -> bytes:
    head = struct.pack(">4sH6xHIIHH12xH", b"8BPS", 1, channels, height, width, depth, 3, packed)
    if not packed:
        return head + rng.randbytes(channels * width * height * depth // 8)
    run = bytes([257 - width, 9]) if width > 1 else b"\0\x09"
    rows = (
        rng.choice([run, bytes([width - 1]) + rng.randbytes(width)])
        for _ in range(channels * height)
    )
    return head + bytes(2 * channels * height) + b"".join(rows)


def pic(rng: Random, width: int, height: int, packing: int) -> bytes:
    head = (
        b"\x53\x80\xf6\x34"
        + bytes(84)
        + struct.pack(">4sHH8x4B", b"PICT", width, height, 0, 8, packing, 0xE0)
    )
    raw, colour = rng.randbytes(3 * width), rng.randbytes(3)
    mixed = [bytes([width - 1]) + raw, struct.pack(">BH", 128, width) + colour]
    rows = [[raw], [bytes([width]) + colour], mixed][packing]
    return head + b"".join(rng.choice(rows) for _ in range(height))


def images(rng: Random, width: int, height: int) -> Iterator[tuple[str, bytes]]:
    for form, mode, options in SAVED:
        yield form, saved(picture(rng, width, height).convert(mode), form, **options)
    first, *rest = (picture(rng, width, height).convert("P") for _ in range(3))
    for disposal in (1, 2):
        yield "GIF", saved(first, "GIF", save_all=True, append_images=rest, disposal=disposal)
    for colour in PNG_CHANNELS:
        for depth in {0: (1, 2, 4, 8, 16), 3: (1, 2, 4, 8)}.get(colour, (8, 16)):
            iphone = ["iphone"] * (colour in (2, 6) and depth == 8)
            for variant in ("interlaced", "transparent", *iphone):
                yield "PNG", png(rng, width, height, colour, depth, variant)
    yield "HDR", hdr(rng, width, height)
    for layout in ((3, 8, False), (4, 8, True), (3, 8, True), (4, 16, False)):
        yield "PSD", psd(rng, width, height, *layout)
    for packing in range(3):
        yield "PIC", pic(rng, width, height, packing)


def write(folder: Path) -> list[Path]:
    """Each image, and for some formats a copy that is cut short."""
    rng, files = Random(1), {}
    for number, (form, data) in enumerate(it for size in SIZES for it in images(rng, *size)):
        files[folder / f"{number}.{form}"] = data
        if form in ("PNG", "JPEG", "BMP", "TGA"):
            files[folder / f"cut-{number}.{form}"] = data[: len(data) * 3 // 4]
    for path, data in files.items():
        path.write_bytes(data)
    return list(files)
