//! Lines up the rows of a question. Nothing is ever cut to fit.

use console::{Alignment, measure_text_width, pad_str};

/// No host says how wide its form is, so rows are laid out for the usual terminal.
const WIDTH: usize = 80;

pub struct Row {
    /// The column is left out when no row has a name.
    pub name: String,
    pub size: String,
    pub place: String,
    pub costs: Vec<String>,
    /// Further lines, which go under the row.
    pub details: Vec<String>,
}

/// Puts each cost beside its row if they all fit there, and otherwise under it.
pub fn lines(rows: Vec<Row>) -> Vec<String> {
    let name_width = widest(rows.iter().map(|row| &row.name));
    let size_width = widest(rows.iter().map(|row| &row.size));
    let start_of = |row: &Row| {
        let name = pad_str(&row.name, name_width, Alignment::Left, None);
        let size = pad_str(&row.size, size_width, Alignment::Right, None);
        let gap = if name_width > 0 { "  " } else { "" };
        format!("  {name}{gap}{size}  {}", row.place)
    };
    let starts: Vec<String> = rows.iter().map(start_of).collect();
    let start_width = widest(starts.iter());
    let cost_width = widest(rows.iter().filter_map(|row| row.costs.first()));
    let costs_fit = start_width + 2 + cost_width <= WIDTH;

    let mut lines = Vec::new();
    for (row, start) in rows.into_iter().zip(starts) {
        let mut costs = row.costs.into_iter();
        if costs_fit && let Some(cost) = costs.next() {
            let start = pad_str(&start, start_width, Alignment::Left, None);
            lines.push(format!("{start}  {cost}"));
        } else {
            lines.push(start);
        }
        lines.extend(costs.chain(row.details).map(|line| format!("    {line}")));
    }
    lines
}

fn widest<'a>(cells: impl Iterator<Item = &'a String>) -> usize {
    let widths = cells.map(|cell| measure_text_width(cell));
    widths.max().unwrap_or(0)
}
