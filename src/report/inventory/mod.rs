//! An inventory for people. `outline` decides what is said and what is folded, and this module writes that
//! for a terminal or as Markdown.

mod outline;

use anstyle::{AnsiColor, Style};

use self::outline::{Level, Line, Piece};
use crate::model::inventory::{HostLoadouts, Inventory};
use crate::text::inert::log_text;
use crate::text::markdown::escape;

/// The column at which a terminal's long lines are wrapped.
const WIDTH: usize = 110;

const COLUMNS: [&str; 5] = ["Loaded", "In part", "Dropped", "With grants", "Not read"];

const NOTHING: &str = "No host loads anything here.";

#[derive(Debug, Clone, Copy)]
pub(crate) struct Options {
    /// Whether text has ANSI styles.
    pub(crate) color: bool,
    /// Whether nothing is folded.
    pub(crate) is_whole: bool,
}

fn counts(host: &HostLoadouts) -> [usize; 5] {
    let units = &host.summary;
    [
        units.loaded,
        units.partial,
        units.dropped,
        units.with_grants,
        host.gaps.len(),
    ]
}

pub(crate) fn text(inventory: &Inventory, options: Options) -> String {
    let styled = |text: &str, style: Style| {
        if options.color {
            format!("{style}{text}{style:#}")
        } else {
            text.to_owned()
        }
    };
    let mut out = match inventory.hosts.iter().map(|host| host.host.len()).max() {
        None => format!("{NOTHING}\n"),
        Some(longest) => {
            let width = longest.max("Host".len());
            let header = format!("{:width$}  {}", "Host", COLUMNS.join("  "));
            let mut table = styled(&header, Style::new().bold()) + "\n";
            for host in &inventory.hosts {
                table += &format!("{:width$}", host.host);
                for (count, column) in counts(host).into_iter().zip(COLUMNS) {
                    table += &format!("  {count:>0$}", column.len());
                }
                table.push('\n');
            }
            table
        }
    };
    let mut previous = Level::Detail;
    let mut is_in_group = false;
    for Line { level, pieces } in outline::of(inventory, options.is_whole) {
        if level == Level::Section || (level == Level::Group && previous != Level::Section) {
            out.push('\n');
        }
        previous = level;
        if level <= Level::Group {
            is_in_group = level == Level::Group;
        }
        let depth = match level {
            Level::Section => 0,
            Level::Group => 1,
            Level::Item => 1 + usize::from(is_in_group),
            Level::Detail => 2 + usize::from(is_in_group),
        };
        let indent = 2 * depth;
        out += &" ".repeat(indent);
        let mut column = indent;
        for piece in &pieces {
            let (text, style) = match piece {
                Piece::Words(text) if level <= Level::Group => (text, Style::new().bold()),
                Piece::Words(text) | Piece::Path(text) => (text, Style::new()),
                Piece::Alert(text) => (text, AnsiColor::Yellow.on_default()),
                Piece::Place(text) => (text, Style::new().dimmed()),
            };
            let text = match piece {
                // The brackets also keep a wrapped path from starting its line as a workflow command would.
                Piece::Place(_) => format!("({})", log_text(text)),
                Piece::Path(_) => format!("`{}`", log_text(text)),
                _ => log_text(text),
            };
            let length = text.chars().count();
            if column > indent && column + 1 + length > WIDTH {
                column = indent + 4;
                out += &format!("\n{}", " ".repeat(column));
            } else if column > indent {
                out.push(' ');
                column += 1;
            }
            out += &styled(&text, style);
            column += length;
        }
        out.push('\n');
    }
    out
}

pub(crate) fn markdown(inventory: &Inventory, options: Options) -> String {
    let mut out = "## skillwire inventory\n\n".to_owned();
    if inventory.hosts.is_empty() {
        out += &format!("{NOTHING}\n");
    } else {
        out += &format!(
            "| Host | {} |\n|---|{}\n",
            COLUMNS.join(" | "),
            "--:|".repeat(COLUMNS.len())
        );
        for host in &inventory.hosts {
            let cells = counts(host).map(|count| count.to_string());
            out += &format!("| {} | {} |\n", host.host, cells.join(" | "));
        }
    }
    let mut previous = Level::Section;
    for Line { level, pieces } in outline::of(inventory, options.is_whole) {
        if level <= Level::Group || previous <= Level::Group {
            out.push('\n');
        }
        previous = level;
        out += match level {
            Level::Section => "###",
            Level::Group => "####",
            Level::Item => "-",
            Level::Detail => "  -",
        };
        for piece in &pieces {
            out += &match piece {
                Piece::Words(text) => format!(" {}", escape::inline(text)),
                Piece::Alert(text) => format!(" **{}**", escape::inline(text)),
                Piece::Path(path) => format!(" {}", escape::code(path)),
                Piece::Place(place) => format!(" ({})", escape::code(place)),
            };
        }
        out.push('\n');
    }
    out
}
