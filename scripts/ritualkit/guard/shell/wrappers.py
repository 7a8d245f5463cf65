"""Programs that run the command which follows their own options. One row adds one."""

from __future__ import annotations


class Wrapper:
    """Each argument lists options, with blanks between them.

    - `valued` take a value. So do `folder`, whose value is where the command runs, and `script`,
      whose value is shell text.
    - `inert` mean that nothing runs.
    - `operands` is how many arguments of its own come before the command.
    - `joins`: it joins the command's words and gives them to a shell.
    - `after`: the command starts after one of these, wherever it stands.
    """

    def __init__(
        self,
        valued: str = "",
        *,
        folder: str = "",
        script: str = "",
        inert: str = "",
        operands: int = 0,
        joins: bool = False,
        after: str = "",
    ) -> None:
        self.valued = f"{valued} {folder} {script}"
        self.folder = folder
        self.script = script
        self.inert = inert
        self.operands = operands
        self.joins = joins
        self.after = after


_PLAIN = Wrapper()
_DASHES = Wrapper(after="--")
_UV = Wrapper(
    "--with -w --with-editable --with-requirements --python -p --project --package --extra "
    "--group --only-group --no-group --no-extra --env-file --index --index-url -i --from "
    "--default-index --extra-index-url --find-links -f --cache-dir --config-file --color "
    "--exclude-newer --resolution --prerelease --link-mode --python-preference --spec",
    folder="--directory",
)
_NPM = Wrapper("-p --package -w --workspace --prefix --registry --cache", script="-c --call")
_PNPM = Wrapper("--filter -F --package --resume-from --reporter", folder="-C --dir")
_CONDA = Wrapper("-n --name -p --prefix", folder="--cwd")
_NIX = Wrapper(after="-c --command")
_SU = Wrapper("-s --shell -g --group -G -w -u --user", script="-c --command --session-command")

# A key of two words is a program with its subcommand.
WRAPPERS = {
    "sudo": Wrapper(
        "-u --user -g --group -h --host -p --prompt -C --close-from -r --role -t --type "
        "-T --command-timeout -U --other-user -R --chroot",
        folder="-D --chdir",
        inert="-l --list -v --validate -e --edit",
    ),
    "doas": Wrapper("-u -C"),
    "pkexec": Wrapper("--user"),
    "runuser": _SU,
    "env": Wrapper("-u --unset -P -a --argv0", folder="-C --chdir", script="-S --split-string"),
    "command": Wrapper(inert="-v -V"),
    "exec": Wrapper("-a"),
    "time": Wrapper("-f --format -o --output"),
    "nice": Wrapper("-n --adjustment"),
    "ionice": Wrapper("-c --class -n --classdata", inert="-p --pid"),
    "timeout": Wrapper("-k --kill-after -s --signal", operands=1),
    "gtimeout": Wrapper("-k --kill-after -s --signal", operands=1),
    "stdbuf": Wrapper("-i --input -o --output -e --error"),
    "flock": Wrapper(
        "-w --timeout --wait -E --conflict-exit-code", script="-c --command", operands=1
    ),
    "chrt": Wrapper(operands=1),
    "taskset": Wrapper(operands=1),
    "chroot": Wrapper("--userspec --groups", operands=1),
    "faketime": Wrapper(operands=1),
    "gosu": Wrapper(operands=1),
    "sg": Wrapper(script="-c", operands=1, joins=True),
    "strace": Wrapper("-e -o -p -s -u -E -P -a -I"),
    "ltrace": Wrapper("-e -o -p -s -u -l -n"),
    "caffeinate": Wrapper("-t -w"),
    "watch": Wrapper("-n --interval -q --equexit", joins=True),
    "script": Wrapper("-t -T -O -I -B", script="-c --command", operands=1),
    "sshpass": Wrapper("-p -f -d -P"),
    "ssh-agent": Wrapper("-a -t -E"),
    "proxychains": Wrapper("-f"),
    "proxychains4": Wrapper("-f"),
    "xvfb-run": Wrapper("-n -s -e -f -p -w --server-args"),
    "xcrun": Wrapper("--sdk --toolchain", inert="-f --find"),
    "systemd-run": Wrapper("-p --property -u --unit -E --setenv"),
    "retry": Wrapper("-t --times -d --delay"),
    "wsl": Wrapper("-d --distribution -u --user", folder="--cd"),
    "dotenv": Wrapper("-e -f -v -c"),
    "dotenv run": Wrapper("-f --file"),
    "cross-env-shell": Wrapper(joins=True),
    **dict.fromkeys(
        ["builtin", "nohup", "setsid", "unbuffer", "chronic", "ifne", "busybox", "noglob"], _PLAIN
    ),
    **dict.fromkeys(
        ["unshare", "fakeroot", "torsocks", "winpty", "arch", "entr", "cross-env", "rtk"], _PLAIN
    ),
    **dict.fromkeys(["uv run", "uvx", "pipx run"], _UV),
    **dict.fromkeys(["npx", "npm exec", "npm x", "bunx", "bun x", "bun run"], _NPM),
    **dict.fromkeys(["pnpm exec", "pnpm dlx", "pnpx"], _PNPM),
    **dict.fromkeys(["conda run", "mamba run", "micromamba run"], _CONDA),
    **dict.fromkeys(["nix develop", "nix shell"], _NIX),
    **dict.fromkeys(["pipenv run", "hatch run", "rye run", "devbox run", "bundle exec"], _PLAIN),
    **dict.fromkeys(["asdf exec", "pyenv exec", "rbenv exec", "nodenv exec"], _PLAIN),
    **dict.fromkeys(["mise exec", "mise x", "op run", "doppler run", "aws-vault exec"], _DASHES),
    **dict.fromkeys(["dotenvx run", "infisical run", "lerna exec"], _DASHES),
    **dict.fromkeys(["yarn exec", "yarn dlx", "yarn run"], Wrapper("-p --package", folder="--cwd")),
    "bun exec": Wrapper(joins=True),
    "poetry run": Wrapper("-P --project", folder="-C --directory"),
    "pdm run": Wrapper("-p --project --venv"),
    "pixi run": Wrapper("-e --environment --manifest-path"),
    "volta run": Wrapper("--node --npm --yarn --pnpm --env"),
    "direnv exec": Wrapper(operands=1),
    "nix-shell": Wrapper("-A --attr -I", script="--run --command", operands=99),
    "xargs": Wrapper(
        "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -R -S -s --max-chars"
    ),
    "parallel": Wrapper("-j --jobs -P -n -N -I -a --colsep --delay --timeout --joblog --halt"),
    "su": _SU,
}
PROGRAMS = frozenset(key.partition(" ")[0] for key in WRAPPERS)

SHELLS = frozenset(["sh", "bash", "dash", "zsh", "ksh", "ash", "mksh", "fish", "csh", "tcsh"])

WINDOWS = frozenset(
    ["pwsh", "powershell", "cmd", "iex", "invoke-expression", "start-process", "saps", "start"]
)
STARTERS = PROGRAMS | SHELLS | WINDOWS | {"eval", "trap", "source", ".", "find", "fd"}
