//! Which language a file is in.

use ast_grep_language::SupportLang;

use crate::syntax::Source;
use crate::text::paths;

/// The languages whose grammars are compiled in. ast-grep panics on any other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Language {
    Python,
    Bash,
    JavaScript,
    TypeScript,
    Tsx,
    Rust,
}

impl Language {
    /// By the extension, or by the shebang where the extension names no language.
    pub(crate) fn of(source: &Source) -> Option<Self> {
        let by_shebang = || Self::of_shebang(source.lines().next()?.1);
        paths::extension(&source.path)
            .and_then(Self::of_extension)
            .or_else(by_shebang)
    }

    pub(in crate::syntax) fn grammar(self) -> SupportLang {
        match self {
            Self::Python => SupportLang::Python,
            Self::Bash => SupportLang::Bash,
            Self::JavaScript => SupportLang::JavaScript,
            Self::TypeScript => SupportLang::TypeScript,
            Self::Tsx => SupportLang::Tsx,
            Self::Rust => SupportLang::Rust,
        }
    }

    fn of_extension(extension: &str) -> Option<Self> {
        Some(match &*extension.to_ascii_lowercase() {
            "py" => Self::Python,
            "sh" | "bash" => Self::Bash,
            "js" | "mjs" | "cjs" | "jsx" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "rs" => Self::Rust,
            _ => return None,
        })
    }

    /// The first word that names an interpreter decides, which sees through `env -S` and `npx`.
    fn of_shebang(line: &str) -> Option<Self> {
        let mut words = line.strip_prefix("#!")?.split_whitespace();
        words.find_map(Self::of_interpreter)
    }

    /// The language that `program` runs. It may be a path, and have a version.
    pub(crate) fn of_interpreter(program: &str) -> Option<Self> {
        let name = paths::name(program).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        Some(match name {
            "python" | "pypy" | "uv" | "pipx" => Self::Python,
            "sh" | "bash" | "dash" | "ash" => Self::Bash,
            "node" | "nodejs" => Self::JavaScript,
            "deno" | "bun" | "tsx" | "ts-node" => Self::TypeScript,
            "rust-script" | "cargo" => Self::Rust,
            _ => return None,
        })
    }
}
