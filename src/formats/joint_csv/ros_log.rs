//! Joint states as `rostopic echo -p` writes them.

use std::collections::HashMap;

use crate::limits::MAX_FILE_BYTES;

const MOST_LINES_BEFORE_HEADER: usize = 20;
/// A log that names many joints on few rows could ask for a huge table.
const MOST_CELLS: u64 = MAX_FILE_BYTES / 16;

/// The same lines as a plain table with a column for each joint, if `text` is such a log.
///
/// Each row has its own list of names and then their positions, since several programs may publish joint states.
pub fn as_table(text: &str) -> Option<String> {
    let mut lines = text.lines().enumerate();
    let is_header = |line: &str| line.starts_with("%time,") && line.contains(",field.name0");
    let (skipped, header) = lines.by_ref().take(MOST_LINES_BEFORE_HEADER).find(|(_, line)| is_header(line))?;
    let first_name = header.split(',').position(|heading| heading == "field.name0")?;
    let mut names = Vec::new();
    let mut columns = HashMap::new();
    let mut rows = Vec::new();
    for (_, line) in lines {
        let cells: Vec<&str> = line.split(',').map(str::trim).collect();
        let rest = cells.get(first_name..).unwrap_or_default();
        let (own, positions) = rest.split_at(rest.iter().take_while(|cell| cell.parse::<f64>().is_err()).count());
        let mut values = Vec::new();
        for (&name, &position) in own.iter().zip(positions) {
            let column = *columns.entry(name).or_insert(names.len());
            if column == names.len() {
                names.push(name);
            }
            values.push((column, position));
        }
        rows.push((cells[0], values));
    }
    if rows.len().saturating_mul(names.len()) as u64 > MOST_CELLS {
        return None;
    }
    let mut table = format!("{}time (ns),{}\n", "\n".repeat(skipped), names.join(","));
    for (time, values) in rows {
        let mut cells = vec![""; names.len()];
        for (column, position) in values {
            cells[column] = position;
        }
        table += &format!("{time},{}\n", cells.join(","));
    }
    Some(table)
}
