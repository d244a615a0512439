from typer import Exit

from pictopic.cli.options import Device, Index, Json, opened
from pictopic.cli.output import print_columns, print_json


def check(device: Device = "auto", index: Index = None, as_json: Json = False) -> None:
    """Verify the index and its model, and rebuild what is damaged. Exits with 1 if any remains."""
    with opened(index, device=device) as photos:
        found = photos.check()
    for damage in found:
        if as_json:
            print_json(damage._asdict())
        else:
            print_columns("repaired" if damage.repaired else "DAMAGED", damage.part, damage.problem)
    if not (found or as_json):
        print("The index is sound.")
    if not all(damage.repaired for damage in found):
        raise Exit(1)
