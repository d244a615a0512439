"""A large baseline JPEG at an eighth of its size: the mean of each 8 x 8 block.

Draft mode gives the same picture, but decodes every coefficient on the way, which takes as long
as embedding the photo. Here the 63 coefficients that are not needed are stepped over, several at
a time. Anything unusual or damaged is left to Pillow.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from PIL import Image

from pictopic.media.containers.jpeg import Baseline

Array = NDArray[Any]

_PEEK = 12
_END_OF_BLOCK = 64  # added to a table entry's count of coefficients
_LONG_CODE = 255
_PADDING = 512  # more than the longest block, so that one check a block keeps reads in bounds


@njit(inline="always")
def _window(data: Array, bit: Any) -> Any:
    """At least 57 bits, from the top down."""
    word = np.uint64(0)
    for offset in range(8):
        word = word << np.uint64(8) | np.uint64(data[np.uint64(bit >> 3) + np.uint64(offset)])
    return word << np.uint64(bit & 7)


@njit(inline="always")
def _advance(symbol: Any) -> Any:
    return (symbol >> 4) + 1 if symbol & 15 or symbol == 0xF0 else _END_OF_BLOCK


@njit(cache=True, nogil=True)
def _unstuffed(scan: Array, after_ff: Array) -> Array:
    """Without the zero that follows each 0xFF, and padded. `replace` is far slower."""
    data = np.empty(len(scan) + _PADDING, np.uint8)
    start = written = 0
    for end in np.append(after_ff[scan[after_ff] == 0], len(scan)):
        source, target = scan[start:end], data[written:]
        for offset in range(len(source)):
            target[offset] = source[offset]
        start, written = end + 1, written + len(source)
    data[written:] = 0
    return data[: written + _PADDING]


@njit(cache=True, nogil=True)
def _strides(codes: Array) -> Array:
    """For each run of bits: how many coefficients its whole codes cover, and how many bits."""
    strides = np.empty(1 << _PEEK, np.uint16)
    for run in range(1 << _PEEK):
        bits = covered = 0
        while bits < _PEEK and covered < 48:
            code: Any = np.int64(codes[(run << (16 - _PEEK + bits)) & 0xFFFF])
            length, symbol = code >> 8, code & 255
            if not 0 < length <= _PEEK - bits or symbol & 15 > 10:
                break
            if symbol and covered + _advance(symbol) >= _END_OF_BLOCK:
                break
            bits += length + (symbol & 15)
            covered += _advance(symbol)
        strides[run] = (covered if bits else _LONG_CODE) << 8 | bits
    return strides


@njit(inline="always")
def _skip_detail(data: Array, bit: Any, codes: Array, strides: Array) -> Any:
    """The position after a block's other coefficients, or -1."""
    done = 1
    while done < 64:
        window = _window(data, bit)
        for _ in range(3):
            stride: Any = np.int64(strides[window >> np.uint64(64 - _PEEK)])
            reached = done + (stride >> 8)
            if reached >= 64:
                break
            done, bit, window = reached, bit + (stride & 63), window << np.uint64(stride & 63)
        else:
            continue
        if stride >> 8 >= _END_OF_BLOCK and reached < 64 + _END_OF_BLOCK:
            return bit + (stride & 63)
        # A long code, or a block that is full and has no end mark: one code at a time.
        code = np.int64(codes[_window(data, bit) >> np.uint64(48)])
        if code == 0:
            return -1
        done, bit = done + _advance(code & 255), bit + (code >> 8) + (code & 15)
    return bit


@njit(cache=True, nogil=True)
def _first_coefficients(
    data: Array, owners: Array, codes: Array, strides: Array, restart: int, found: Array
) -> bool:
    """Fill `found`, units x blocks. Returns whether the data ended exactly as it should."""
    bit, last_bit = 0, (len(data) - _PADDING) * 8
    previous = np.zeros(len(codes), np.int64)
    for unit in range(len(found)):
        if restart and unit and unit % restart == 0:
            byte = (bit + 7) >> 3
            if data[byte] != 0xFF or data[byte + 1] & 0xF8 != 0xD0:
                return False
            bit, previous[:] = (byte + 2) * 8, 0
        for block, owner in enumerate(owners):
            window = _window(data, bit)
            code = np.int64(codes[owner, 0, window >> np.uint64(48)])
            length, size = code >> 8, code & 15
            value = np.int64(window << np.uint64(length) >> np.uint64(48)) >> (16 - size)
            previous[owner] += value if 2 * value >> size else value + 1 - (1 << size)
            found[unit, block] = previous[owner]
            bit = _skip_detail(data, bit + length + size, codes[owner, 1], strides[owner])
            if code == 0 or not 0 <= bit <= last_bit:
                return False
    byte = (bit + 7) >> 3
    return bool(data[byte] == 0xFF and data[byte + 1] == 0xD9)


@lru_cache(maxsize=16)
def _codes(table: bytes) -> Array:
    """For each run of 16 bits, the length and symbol of the Huffman code that starts it."""
    lengths = np.repeat(np.arange(1, 17), list(table[:16]))
    entries = (lengths << 8 | list(table[16:])).astype(np.uint16)
    codes = np.zeros(1 << 16, np.uint16)
    listed = np.repeat(entries, 1 << 16 - lengths)[: len(codes)]
    codes[: len(listed)] = listed
    return codes


def block_means(jpeg: Baseline, size: tuple[int, int], scan: bytes) -> Image.Image | None:
    unit_width, unit_height = jpeg.components[0].blocks
    width, height = (-(-side // 8) for side in size)
    columns, rows = -(-width // unit_width), -(-height // unit_height)
    owners = np.repeat(range(3), [np.prod(component.blocks) for component in jpeg.components])
    codes = np.array([list(map(_codes, component.huffman)) for component in jpeg.components])
    strides = np.array([_strides(detail) for _, detail in codes])
    data = np.frombuffer(scan, np.uint8)
    data = _unstuffed(data, np.flatnonzero(data[:-1] == 0xFF) + 1)
    found = np.empty((rows * columns, len(owners)), np.int16)
    if not _first_coefficients(data, owners, codes, strides, jpeg.restart_interval, found):
        return None
    planes = []
    for owner, component in enumerate(jpeg.components):
        across, down = component.blocks
        blocks = found[:, owners == owner].reshape(rows, columns, down, across).swapaxes(1, 2)
        levels = blocks.reshape(rows * down, -1) * np.float32(component.step / 8) + 128.5
        plane = Image.fromarray(levels.clip(0, 255).astype(np.uint8))
        whole = columns * unit_width, rows * unit_height
        planes.append(plane.resize(whole, Image.Resampling.NEAREST).crop((0, 0, width, height)))
    return Image.merge("YCbCr", planes).convert("RGB")
