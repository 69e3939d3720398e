//! Lists and tables, written inline or under headers, with each comment staying beside what it describes.

use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Key, RawString, Table, TableLike, Value};

/// In characters. A list that is longer gets a line for each item.
const LONGEST_LIST: usize = 110;

/// Replaces a value, and keeps the blanks and the comment around it.
pub fn replace(item: &mut Item, mut value: Value) {
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}

/// The items of a list of tables.
pub fn tables(list: &mut Item) -> Vec<&mut dyn TableLike> {
    match list {
        Item::ArrayOfTables(tables) => tables.iter_mut().map(|table| table as &mut dyn TableLike).collect(),
        other => {
            let inline = other.as_array_mut().into_iter().flat_map(|array| array.iter_mut());
            inline.filter_map(|value| Some(value.as_inline_table_mut()? as &mut dyn TableLike)).collect()
        }
    }
}

fn text(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

/// An item of a list that spans lines: the lines above it and its indent, itself, and the rest of its line.
struct Row {
    above: String,
    value: Value,
    after: String,
}

/// Changes the items of an inline list. TOML stores a comment after an item as part of the next one.
fn rearrange(array: &mut Array, change: impl FnOnce(&mut Vec<Row>)) {
    let gaps = gaps(array);
    let spans_lines = gaps.iter().any(|gap| gap.contains('\n'));
    let (line_ends, leads): (Vec<String>, Vec<String>) = gaps.iter().map(|gap| split_at_line_end(gap)).unzip();
    let mut rows = Vec::new();
    for (index, value) in array.iter().enumerate() {
        rows.push(Row { above: leads[index].clone(), value: value.clone(), after: line_ends[index + 1].clone() });
    }
    change(&mut rows);

    array.clear();
    // What is left of the line before, which may be a comment.
    let mut line_end = line_ends[0].clone();
    for row in rows {
        let lead = if !spans_lines {
            if array.is_empty() { "" } else { " " }
        } else if !line_end.is_empty() && !row.above.starts_with('\n') {
            "\n  "
        } else {
            &row.above
        };
        array.push_formatted(row.value.decorated(line_end + lead, ""));
        line_end = row.after;
    }
    let closing = &leads[leads.len() - 1];
    let would_be_in_comment = !line_end.is_empty() && !closing.starts_with('\n');
    array.set_trailing(line_end + if would_be_in_comment { "\n" } else { closing });
}

/// The blanks and comments before each item, and before the closing bracket.
fn gaps(array: &Array) -> Vec<String> {
    let mut gaps: Vec<String> = array.iter().map(|value| text(value.decor().prefix()).to_owned()).collect();
    gaps.push(text(Some(array.trailing())).to_owned());
    for (gap, value) in gaps[1..].iter_mut().zip(array.iter()) {
        gap.insert_str(0, text(value.decor().suffix()));
    }
    gaps
}

/// The part of a gap that is on the line before, and the part that leads up to the next item.
fn split_at_line_end(gap: &str) -> (String, String) {
    match gap.split_once('\n') {
        Some((line_end, rest)) => (line_end.trim_end().to_owned(), format!("\n{rest}")),
        None => (String::new(), gap.to_owned()),
    }
}

pub fn push(list: &mut Item, table: InlineTable) {
    match list {
        Item::ArrayOfTables(tables) => tables.push(table.into_table()),
        Item::Value(Value::Array(array)) => rearrange(array, |rows| {
            let indent = rows.last().and_then(|last| Some(last.above[last.above.rfind('\n')?..].to_owned()));
            rows.push(Row { above: indent.unwrap_or(" ".into()), value: table.into(), after: String::new() });
        }),
        _ => *list = toml_edit::value(Array::from_iter([table])),
    }
}

/// Puts in a table of either kind, as the kind that the list has.
pub fn insert(list: &mut Item, index: usize, mut table: Item) {
    set_position(&mut table, None);
    match (&mut *list, table) {
        (Item::ArrayOfTables(tables), Item::Table(table)) => return tables.insert(index.min(tables.len()), table),
        (_, Item::Table(table)) => push(list, table.into_inline_table()),
        (_, Item::Value(Value::InlineTable(table))) => push(list, table),
        _ => return,
    }
    let last = tables(list).len() - 1;
    if index < last {
        reorder(list, last, index);
    }
}

/// Gives each item of a long one-line list a line of its own.
pub fn wrap_if_long(list: &mut Item) {
    let Some(array) = list.as_array_mut() else { return };
    let written = Value::from(array.clone()).decorated("", "").to_string();
    if array.len() < 2 || written.contains('\n') || written.len() <= LONGEST_LIST {
        return;
    }
    for value in array.iter_mut() {
        *value.decor_mut() = toml_edit::Decor::new("\n  ", "");
    }
    array.set_trailing_comma(true);
    array.set_trailing("\n");
}

/// Puts a short list on one line, unless it has comments.
pub fn unwrap_if_short(list: &mut Item) {
    let Some(array) = list.as_array_mut() else { return };
    let mut joined = array.clone();
    joined.fmt();
    if !gaps(array).concat().contains('#') && joined.to_string().len() <= LONGEST_LIST {
        *array = joined;
    }
}

/// Gives a key another name and value, in its place and with its comments.
pub fn replace_key(table: &mut Item, old: &str, new: &str, value: Value) {
    let Some(table) = table.as_table_like_mut() else { return };
    if let Some(item) = table.get_mut(old) {
        replace(item, value);
    }
    rename_keys(table, |name| if name == old { new } else { name }.to_owned());
}

pub fn rename_keys(table: &mut dyn TableLike, renamed: impl Fn(&str) -> String) {
    if table.iter().all(|(name, _)| renamed(name) == name) {
        return;
    }
    // A key cannot change in place, so all are taken out and put back in their order.
    let keys: Vec<Key> = table.iter().filter_map(|(name, _)| table.key(name).cloned()).collect();
    let entries: Vec<_> = keys.into_iter().filter_map(|key| Some((table.remove(key.get())?, key))).collect();
    for (value, key) in entries {
        let name = renamed(key.get());
        let key = if name == key.get() { key } else { Key::new(name).with_leaf_decor(key.leaf_decor().clone()) };
        table.entry_format(&key).or_insert(value);
    }
}

/// In a table with a header. The key's comments go with it.
pub fn move_key_last(table: &mut Item, key: &str) {
    if let Some(table) = table.as_table_mut() {
        table.sort_values_by(|a, _, b, _| (a.get() == key).cmp(&(b.get() == key)));
    }
}

/// Tables with headers are written in order of position. One with none follows the table before it.
pub fn set_position(item: &mut Item, position: Option<isize>) {
    SetPosition(position).visit_item_mut(item);
}

/// That of the last header in `item`.
pub fn last_position(item: &Item) -> Option<isize> {
    let of_table = |table: &Table| table.iter().map(|(_, inner)| last_position(inner)).fold(table.position(), Ord::max);
    match item {
        Item::Table(table) => of_table(table),
        Item::ArrayOfTables(tables) => tables.iter().filter_map(of_table).max(),
        _ => None,
    }
}

/// Returns the item if it was a table with a header.
pub fn remove(list: &mut Item, index: usize) -> Option<Table> {
    match list {
        Item::ArrayOfTables(tables) if index < tables.len() => return Some(tables.remove(index)),
        Item::Value(Value::Array(array)) if index < array.len() => rearrange(array, |rows| {
            rows.remove(index);
        }),
        _ => {}
    }
    None
}

pub fn reorder(list: &mut Item, from: usize, to: usize) {
    fn shift<T>(items: &mut Vec<T>, from: usize, to: usize) {
        if from.max(to) < items.len() {
            let item = items.remove(from);
            items.insert(to, item);
        }
    }
    match list {
        Item::Value(Value::Array(array)) => rearrange(array, |rows| shift(rows, from, to)),
        Item::ArrayOfTables(tables) => {
            let mut order: Vec<Table> = tables.iter().cloned().collect();
            shift(&mut order, from, to);
            for (slot, mut table) in tables.iter_mut().zip(order) {
                // Tables are written in order of position, so each takes that of its slot, with all under it.
                SetPosition(slot.position()).visit_table_mut(&mut table);
                *slot = table;
            }
        }
        _ => {}
    }
}

struct SetPosition(Option<isize>);

impl VisitMut for SetPosition {
    fn visit_table_mut(&mut self, table: &mut Table) {
        table.set_position(self.0);
        visit_mut::visit_table_mut(self, table);
    }
}

pub fn set_key(table: &mut Item, key: &str, value: Value) {
    let is_new = table.get(key).is_none();
    if let Some(slot) = table.get_mut(key) {
        replace(slot, value);
    }
    if is_new {
        respace(table);
    }
}

pub fn remove_key(table: &mut Item, key: &str) {
    let removed = table.as_table_like_mut().and_then(|table| table.remove(key));
    if removed.is_some() {
        respace(table);
    }
}

/// Tidies a one-line table whose keys have changed. The blank before its closing brace belongs to its last value, which
/// may now be another.
pub fn respace(table: &mut Item) {
    let Some(inline) = table.as_inline_table_mut() else { return };
    let written = Value::from(inline.clone()).decorated("", "").to_string();
    if !written.contains('\n') {
        inline.fmt();
    }
}

/// Puts back the comments above a deleted table that were not about it: those that a blank line separates from it, and
/// those that open the file.
pub fn keep_loose_comments(document: &mut DocumentMut, removed: &Table) {
    let above = text(removed.decor().prefix());
    let opens_file = removed.position() <= Some(1) && document.get_values().is_empty();
    let loose = if opens_file { above } else { above.rfind("\n\n").map_or("", |end| &above[..end + 1]) };
    if !loose.contains('#') {
        return;
    }
    let mut next = NextTable { after: removed.position(), found: None, comment: None };
    next.visit_document_mut(document);
    if next.found.is_some() {
        NextTable { comment: Some(loose), ..next }.visit_document_mut(document);
    } else {
        document.set_trailing(format!("{loose}{}", text(Some(document.trailing()))));
    }
}

/// Finds the first table after a position and, on a second visit, puts a comment above it.
struct NextTable<'a> {
    after: Option<isize>,
    found: Option<isize>,
    comment: Option<&'a str>,
}

impl VisitMut for NextTable<'_> {
    fn visit_table_mut(&mut self, table: &mut Table) {
        if table.position() > self.after && self.found.is_none_or(|found| table.position() <= Some(found)) {
            self.found = table.position();
            if let Some(comment) = self.comment {
                let above = format!("{comment}{}", text(table.decor().prefix()));
                table.decor_mut().set_prefix(above);
            }
        }
        visit_mut::visit_table_mut(self, table);
    }
}
