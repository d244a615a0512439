"""Write commands.md from the command line's own help. A test fails while it is stale."""

from pathlib import Path

from typer.main import get_command

from pictopic.cli import app

PAGE = Path(__file__).with_name("commands.md")
HEAD = """# Commands

<!-- Made by docs/make_commands.py. -->

Readable output goes to standard output, progress and notes to standard error. `--json` prints JSON
Lines. The exit status is 0 when the work was done, also if single files were skipped and reported.

Commands that use an index take `--index DIR`. Default: `$PICTOPIC_INDEX`, else your data directory.
`pictopic --version` prints the version.
"""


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


def page():
    lines = [HEAD]
    for name, command in commands(get_command(app)):
        rows = [row(each) for each in command.params if each.name != "index"]
        lines += [f"## {name}\n", f"{command.help}\n"]
        lines += ["| Argument | Meaning |\n|---|---|", *rows, ""] if rows else []
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
