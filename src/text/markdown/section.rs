//! A titled list or table that can be cut at any row, and the sharing of a byte budget among several.

use super::escape::cell;

/// Room for the line that counts the rows left out.
const REMAINDER_BYTES: usize = 80;

/// A part of the summary. Its rows are escaped Markdown, most important first. With no row it is not shown.
pub(crate) struct Section {
    title: String,
    folded: bool,
    header: String,
    rows: Vec<String>,
}

impl Section {
    pub(crate) fn list(title: impl Into<String>, items: impl IntoIterator<Item = String>) -> Self {
        let rows = items
            .into_iter()
            .map(|item| format!("- {item}\n"))
            .collect();
        Self {
            title: title.into(),
            folded: false,
            header: String::new(),
            rows,
        }
    }

    pub(crate) fn table<const N: usize>(
        title: impl Into<String>,
        columns: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        let header = format!("| {} |\n|{}\n", columns.join(" | "), "---|".repeat(N));
        let rows = rows
            .into_iter()
            .map(|row| format!("| {} |\n", row.map(|text| cell(&text)).join(" | ")));
        Self {
            title: title.into(),
            folded: false,
            header,
            rows: rows.collect(),
        }
    }

    /// Shows only the title until the reader opens it.
    pub(crate) fn folded(self) -> Self {
        Self {
            folded: true,
            ..self
        }
    }

    /// The section in at most `budget` bytes; nothing if not even its title fits.
    fn render(&self, budget: usize) -> String {
        let (mut out, close) = if self.folded {
            (
                format!("\n<details><summary>{}</summary>\n\n", self.title),
                "\n</details>\n",
            )
        } else {
            (format!("\n#### {}\n\n", self.title), "")
        };
        out.push_str(&self.header);
        let whole = out.len() + self.rows.iter().map(String::len).sum::<usize>() + close.len();
        let room = if whole <= budget {
            budget
        } else {
            budget.saturating_sub(REMAINDER_BYTES + close.len())
        };
        if out.len() > room {
            return String::new();
        }
        let mut rows = self.rows.iter().peekable();
        while let Some(row) = rows.next_if(|row| out.len() + row.len() <= room) {
            out.push_str(row);
        }
        if rows.len() > 0 {
            out.push_str(&format!(
                "\n{} more did not fit here; the JSON report has them.\n",
                rows.len()
            ));
        }
        out + close
    }
}

/// The sections in their order, in at most `budget` bytes. The short ones are served first, so that a flood
/// of findings never pushes out a gap or a suppression.
pub(crate) fn fit(sections: impl IntoIterator<Item = Section>, mut budget: usize) -> String {
    let sections: Vec<_> = sections
        .into_iter()
        .filter(|section| !section.rows.is_empty())
        .collect();
    let mut texts: Vec<_> = sections
        .iter()
        .map(|section| section.render(usize::MAX))
        .collect();
    let mut shortest_first: Vec<_> = (0..texts.len()).collect();
    shortest_first.sort_by_key(|&index| texts[index].len());
    for (served, index) in shortest_first.into_iter().enumerate() {
        let share = budget / (sections.len() - served);
        if texts[index].len() > share {
            texts[index] = sections[index].render(share);
        }
        budget -= texts[index].len();
    }
    texts.concat()
}
