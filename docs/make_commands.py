"""Write commands.md from the command line's own help. A test fails while it is stale."""

from collections import Counter
from pathlib import Path

from typer.main import get_command

from pictopic.cli import app

PAGE = Path(__file__).with_name("commands.md")
HEAD = """# Commands

<!-- Made by docs/make_commands.py. -->

Readable output goes to standard output, progress and notes to standard error. `--json` prints JSON
Lines. The exit status is 0 when the work was done, also if single files were skipped and reported.

`pictopic --version` prints the version.

Commands that use an index take `--index DIR`. Default: `$PICTOPIC_INDEX`, else your data directory.
Where a command lists one of these options under *Also*, it has this meaning:
"""
SHARED_BY = 4  # commands


def commands(group, prefix="pictopic"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        elif not command.hidden:
            yield f"{prefix} {name}", command


def spelling(parameter):
    if parameter.param_type_name == "argument":
        return parameter.metavar or parameter.name.upper()
    value = "" if parameter.is_flag else f" {parameter.metavar or parameter.name.upper()}"
    return " / ".join(parameter.opts + parameter.secondary_opts) + value


def row(parameter):
    meaning = parameter.help or ""
    if parameter.default not in (None, False, True, "", "default"):
        meaning += f" Default: {parameter.default}."
    cells = f"`{spelling(parameter)}`", meaning.strip()
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def table(rows):
    return ["| Argument | Meaning |\n|---|---|", *rows, ""] if rows else []


def page():
    every = dict(commands(get_command(app)))
    parameters = {name: [p for p in every[name].params if p.name != "index"] for name in every}
    options = (p for some in parameters.values() for p in some if p.param_type_name == "option")
    shared = [text for text, count in Counter(map(row, options)).items() if count >= SHARED_BY]
    lines = [HEAD, *table(shared)]
    for name, command in every.items():
        own = [row(each) for each in parameters[name] if row(each) not in shared]
        also = [f"`{each.opts[0]}`" for each in parameters[name] if row(each) in shared]
        lines += [f"## {name}\n", f"{command.help}\n", *table(own)]
        lines += [f"Also: {', '.join(also)}.\n"] if also else []
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
