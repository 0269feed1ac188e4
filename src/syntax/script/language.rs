//! Which language a file is in.

use ast_grep_language::SupportLang;

use crate::syntax::Source;
use crate::text::paths;

/// The languages whose grammars are compiled in. ast-grep panics on any other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

    pub(super) fn grammar(self) -> SupportLang {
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
        line.strip_prefix("#!")?
            .split_whitespace()
            .find_map(|word| {
                Some(
                    match paths::name(word)
                        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
                    {
                        "python" | "pypy" | "uv" | "pipx" => Self::Python,
                        "sh" | "bash" | "dash" | "ash" => Self::Bash,
                        "node" | "nodejs" => Self::JavaScript,
                        "deno" | "bun" | "tsx" | "ts-node" => Self::TypeScript,
                        "rust-script" | "cargo" => Self::Rust,
                        _ => return None,
                    },
                )
            })
    }
}
