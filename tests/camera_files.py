"""JPEGs as cameras write them, with a preview appended in the Multi-Picture Format."""

import io
import struct

FULL_HD_PREVIEW, OTHER_VIEW = 0x010002, 0x020002


def camera_jpeg(image, preview, kind=FULL_HD_PREVIEW):
    file = io.BytesIO()
    if preview is None:
        image.save(file, "JPEG", quality=90)
        return file.getvalue()
    image.save(file, "MPO", quality=90, save_all=True, append_images=[preview])
    data = bytearray(file.getvalue())
    first_entry = data.index(struct.pack("<I", 0x030000), data.index(b"MPF\0") + 50)
    struct.pack_into("<I", data, first_entry + 16, kind)
    return bytes(data)
