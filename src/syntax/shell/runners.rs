//! The table of the programs that run other programs, and of the options that bear on what they run.
//!
//! Names and options are lists with spaces between. An option that is not listed is taken to stand alone.

use self::Effect::{
    Code, Directory, Inert, Input, Module, Offline, Package, Preload, Script, Value,
};
use self::RunnerKind::{
    Eval, Expression, Indirect, Interpreter, Project, Shell, Source, WindowsShell, Wrapper,
};
use crate::text::paths;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RunnerKind {
    /// Runs shell from a file, from an option or from its input.
    Shell,
    /// PowerShell and `cmd`, whose simple commands read as shell, and which need no executable bit.
    WindowsShell,
    /// Runs another language from a file, from an option or from its input.
    Interpreter,
    /// Runs a file in the shell that calls it.
    Source,
    /// Runs its arguments as shell, in the shell that calls it.
    Eval,
    /// PowerShell's `Invoke-Expression`, which runs its input or its argument.
    Expression,
    /// Runs the command that follows it.
    Wrapper,
    /// Runs a script, or a command of the project's environment.
    Project,
    /// Downloads a package and runs its command.
    Package(Registry),
    /// Runs a command on another machine or in a container, or has a subcommand that runs one.
    Indirect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Registry {
    Npm,
    PyPi,
}

/// What an option does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// It takes a value that is not run.
    Value,
    /// It takes the code to run.
    Code,
    /// It takes the script to run.
    Script,
    /// It takes a file or a package to load first.
    Preload,
    /// It takes the module to run.
    Module,
    /// It takes the directory to run in.
    Directory,
    /// It takes the package to download.
    Package,
    /// The program comes from the standard input, and the operands are its arguments.
    Input,
    /// Nothing is run.
    Inert,
    /// Nothing is downloaded.
    Offline,
}

#[derive(Debug)]
pub(crate) struct Runner {
    names: &'static str,
    subcommands: &'static str,
    pub(crate) kind: RunnerKind,
    options: Options,
    /// How many operands stand before the command, as the duration of `timeout` does.
    pub(super) own_operands: usize,
    /// Whether the command that it starts gets its standard input.
    pub(super) passes_input: bool,
}

const NPM: RunnerKind = RunnerKind::Package(Registry::Npm);
const PYPI: RunnerKind = RunnerKind::Package(Registry::PyPi);

type Options = &'static [(Effect, &'static str)];

const SHELL_OPTIONS: Options = &[
    (Code, "-c"),
    (Input, "-s"),
    (Inert, "-n --version --help"),
    (Value, "-o +o -O +O --rcfile --init-file"),
];
const POWERSHELL_OPTIONS: Options = &[
    (Code, "-c -command"),
    (Script, "-f -file"),
    (Directory, "-wd -workingdirectory"),
    (Inert, "-e -ec -enc -encodedcommand -v -version"),
    (Value, "-ep -ex -executionpolicy -w -windowstyle"),
    (Value, "-inputformat -outputformat"),
];
const PYTHON_OPTIONS: Options = &[
    (Code, "-c"),
    (Module, "-m"),
    (Inert, "-V --version -h --help"),
    (Value, "-W -X --check-hash-based-pycs"),
];
const NODE_OPTIONS: Options = &[
    (Code, "-e --eval -p --print"),
    (Preload, "-r --require --import"),
    (Preload, "--loader --experimental-loader"),
    (Inert, "-c --check -v --version -h --help --run --test"),
    (Value, "-C --conditions --env-file --input-type --title"),
    (Value, "--disable-warning --tsconfig -P --project"),
];
const BUN_OPTIONS: Options = &[
    (Code, "-e --eval -p --print"),
    (Preload, "-r --preload --require --import"),
    (Directory, "--cwd"),
    (Value, "-c --config --env-file -F --filter --shell"),
];
const DENO_OPTIONS: Options = &[
    (Preload, "--preload"),
    (Value, "-c --config --import-map --cert --location --ext"),
];
const PERL_OPTIONS: Options = &[(Code, "-e -E"), (Inert, "-c -v"), (Value, "-I -M -m")];
const RUBY_OPTIONS: Options = &[
    (Code, "-e"),
    (Preload, "-r"),
    (Directory, "-C"),
    (Inert, "-c -v --version"),
    (Value, "-I -E"),
];
const PHP_OPTIONS: Options = &[
    (Code, "-r -R"),
    (Script, "-f -F"),
    (Inert, "-l -v --version -S"),
    (Value, "-c -d"),
];
const ENV_OPTIONS: Options = &[
    (Code, "-S --split-string"),
    (Directory, "-C --chdir"),
    (Value, "-u --unset"),
];
const SUDO_OPTIONS: Options = &[
    (Directory, "-D --chdir"),
    (Value, "-u --user -g --group -h --host -p --prompt -C -T"),
];
const XARGS_OPTIONS: Options = &[(Value, "-I -n -P -L -d -a -E -s")];
const TIMEOUT_OPTIONS: Options = &[(Value, "-k --kill-after -s --signal")];
const NPX_OPTIONS: Options = &[
    (Code, "-c --call"),
    (Package, "-p --package"),
    (Offline, "--no-install --no --offline"),
    (Value, "--registry --cache --prefix -w --workspace"),
];
const UV_VALUES: &str = "-p --python -w --with --with-editable --with-requirements --project --package --extra \
    --group --index --index-url --extra-index-url --default-index --env-file --constraints --exclude-newer \
    --cache-dir --config-file --pip-args";
const UV_OPTIONS: Options = &[
    (Module, "-m --module"),
    (Script, "-s --script"),
    (Directory, "--directory"),
    (Value, UV_VALUES),
];
const UVX_OPTIONS: Options = &[
    (Package, "--from --spec"),
    (Offline, "--offline"),
    (Directory, "--directory"),
    (Value, UV_VALUES),
];

/// A row with a subcommand comes before the row of the same program without one.
static RUNNERS: &[Runner] = &[
    Runner::new("sh bash zsh dash ksh ash fish", Shell, SHELL_OPTIONS),
    Runner::new("pwsh powershell", WindowsShell, POWERSHELL_OPTIONS),
    Runner::new("cmd", WindowsShell, &[(Code, "/c /k")]),
    Runner::new("iex invoke-expression", Expression, &[]),
    Runner::new("source .", Source, &[]),
    Runner::new("eval", Eval, &[]),
    Runner::new("python pypy py", Interpreter, PYTHON_OPTIONS),
    Runner::new("node nodejs tsx ts-node", Interpreter, NODE_OPTIONS),
    Runner::new("perl", Interpreter, PERL_OPTIONS),
    Runner::new("ruby", Interpreter, RUBY_OPTIONS),
    Runner::new("php", Interpreter, PHP_OPTIONS),
    Runner::new("env", Wrapper, ENV_OPTIONS),
    Runner::new("sudo doas", Wrapper, SUDO_OPTIONS),
    Runner::new("exec", Wrapper, &[(Value, "-a")]),
    Runner::new("command", Wrapper, &[(Inert, "-v -V")]),
    Runner::new("builtin nohup setsid cross-env", Wrapper, &[]),
    Runner::new("nice", Wrapper, &[(Value, "-n --adjustment")]),
    Runner::new("stdbuf", Wrapper, &[(Value, "-i -o -e")]),
    Runner::new("time", Wrapper, &[(Value, "-f --format -o --output")]),
    Runner::new("xargs", Wrapper, XARGS_OPTIONS).keeping_input(),
    Runner::new("timeout gtimeout", Wrapper, TIMEOUT_OPTIONS).after_operands(1),
    Runner::new("npx bunx pnpx", NPM, NPX_OPTIONS),
    Runner::new("npm", NPM, NPX_OPTIONS).under("exec x"),
    Runner::new("pnpm yarn", NPM, NPX_OPTIONS).under("dlx"),
    Runner::new("bun", NPM, NPX_OPTIONS).under("x"),
    Runner::new("uvx", PYPI, UVX_OPTIONS),
    Runner::new("pipx", PYPI, UVX_OPTIONS).under("run"),
    Runner::new("pnpm yarn bundle", Project, &[]).under("exec"),
    Runner::new("poetry pipenv pdm", Project, &[]).under("run"),
    Runner::new("uv", Project, UV_OPTIONS).under("run"),
    Runner::new("uv", Indirect, UV_OPTIONS),
    Runner::new("bun", Project, BUN_OPTIONS).under("run"),
    Runner::new("bun", Project, BUN_OPTIONS),
    Runner::new("deno", Project, DENO_OPTIONS).under("run"),
    Runner::new("deno", Project, DENO_OPTIONS),
    Runner::new("docker", Indirect, &[]).under("run exec"),
    Runner::new("docker ssh", Indirect, &[]),
];

impl Runner {
    const fn new(names: &'static str, kind: RunnerKind, options: Options) -> Self {
        Self {
            names,
            subcommands: "",
            kind,
            options,
            own_operands: 0,
            passes_input: true,
        }
    }

    const fn under(mut self, subcommands: &'static str) -> Self {
        self.subcommands = subcommands;
        self
    }

    const fn after_operands(mut self, count: usize) -> Self {
        self.own_operands = count;
        self
    }

    const fn keeping_input(mut self) -> Self {
        self.passes_input = false;
        self
    }

    /// The names of the programs whose rows are `wanted`, without versions.
    pub(crate) fn names(wanted: fn(&Self) -> bool) -> impl Iterator<Item = &'static str> {
        RUNNERS
            .iter()
            .filter(move |runner| wanted(runner))
            .flat_map(|runner| runner.names.split(' '))
    }

    /// The row for `program`, which may be a path, when `next` is the word after it.
    pub(crate) fn find(program: &str, next: &str) -> Option<&'static Self> {
        let name = program_name(program);
        let name = match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
            "" => &name,
            unversioned => unversioned,
        };
        RUNNERS.iter().find(|runner| {
            lists(runner.names, name)
                && (!runner.has_subcommand() || lists(runner.subcommands, next))
        })
    }

    pub(crate) fn has_subcommand(&self) -> bool {
        !self.subcommands.is_empty()
    }

    /// Whether it runs source code itself, and does not start another program to do so.
    pub(crate) fn interprets(&self) -> bool {
        matches!(
            self.kind,
            Shell | WindowsShell | Interpreter | Source | Eval | Expression
        )
    }

    /// Whether it can be handed source code, and not only a command.
    pub(crate) fn takes_code(&self) -> bool {
        self.interprets() || self.kind == Project
    }

    /// Whether the code that it is given reads as shell.
    pub(crate) fn takes_shell(&self) -> bool {
        !matches!(self.kind, Interpreter | Project)
    }

    pub(super) fn is_option(&self, word: &str) -> bool {
        match self.kind {
            Shell => word.starts_with(['-', '+']),
            WindowsShell => word.starts_with('-') || (word.starts_with('/') && word.len() == 2),
            Eval => false,
            _ => word.starts_with('-'),
        }
    }

    pub(super) fn effect_of(&self, option: &str) -> Option<Effect> {
        let lower = option.to_ascii_lowercase();
        let option = if self.kind == WindowsShell {
            &lower
        } else {
            option
        };
        let row = self.options.iter().find(|(_, names)| lists(names, option));
        row.map(|(effect, _)| *effect)
    }
}

/// The name under which a program is known: `bash` for `/bin/bash`, `\bash` and `C:\Git\Bash.exe`.
pub(in crate::syntax) fn program_name(program: &str) -> String {
    let name = paths::name(program).to_ascii_lowercase();
    for extension in [".exe", ".cmd", ".bat"] {
        if let Some(stem) = name.strip_suffix(extension) {
            return stem.rsplit('\\').next().unwrap_or(stem).to_owned();
        }
    }
    name.replace('\\', "")
}

fn lists(list: &str, item: &str) -> bool {
    list.split(' ').any(|listed| listed == item)
}
