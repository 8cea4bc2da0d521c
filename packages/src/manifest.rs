//! Changes the dependencies or the libraries of a `pannier.toml`, and leaves the rest of it as the user wrote it.

use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

use crate::{Result, error};

/// Sets some keys of a dependency, and adds it if need be. One with only a `version` is written as a string.
pub fn set(text: &str, name: &str, keys: &[(&str, &str)]) -> Result<String> {
    edit(text, |table| {
        let mut entry = InlineTable::new();
        let overlay = table.get(name).and_then(|old| old.get("overlay")?.as_str());
        entry.extend(keys.iter().copied().chain(overlay.map(|overlay| ("overlay", overlay))));
        let mut value = entry.get("version").filter(|_| entry.len() == 1).cloned().unwrap_or(Value::InlineTable(entry));
        match table.get_mut(name).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => drop(table.insert(name, value.into())),
        }
        Ok(())
    })
}

pub fn remove(text: &str, name: &str) -> Result<String> {
    edit(text, |table| {
        let names: Vec<_> = table.iter().map(|(name, _)| name.to_owned()).collect();
        let missing = || error(format!("There is no dependency {name}.")).suggest(name, &names);
        table.remove(name).map(drop).ok_or_else(missing)
    })
}

/// Lists one more library for the target in a table such as `executable.app`.
pub fn add_library(text: &str, [kind, target]: [&str; 2], library: &str) -> Result<String> {
    edit_document(text, |document| {
        let table = document.get_mut(kind).and_then(|all| all.get_mut(target)?.as_table_like_mut());
        let table = table.ok_or_else(|| error(format!("The manifest has no {kind} {target}.")))?;
        let libraries = table.entry("libraries").or_insert(toml_edit::value(toml_edit::Array::new())).as_array_mut();
        libraries
            .map(|all| all.push(library))
            .ok_or_else(|| error(format!("The libraries of {target} are not a list.")))
    })
}

fn edit(text: &str, change: impl FnOnce(&mut dyn TableLike) -> Result<()>) -> Result<String> {
    edit_document(text, |document| {
        let table = document.entry("dependencies").or_insert_with(toml_edit::table).as_table_like_mut();
        change(table.ok_or_else(|| error("The manifest's dependencies are not a table."))?)
    })
}

fn edit_document(text: &str, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<String> {
    let mut document: DocumentMut = text.parse().map_err(|_| error("The manifest is not valid TOML."))?;
    change(&mut document)?;
    let (mark, edited) = (if text.starts_with('\u{feff}') { "\u{feff}" } else { "" }, document.to_string());
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(format!("{mark}{}", edited.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\n', line_end)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_overlays_and_line_ends_stay() {
        let text =
            "# top\r\n[dependencies]\r\n# why\r\na = { version = \"*\", overlay = \"o\" } # so\r\n\r\n[test.t]\r\n";
        let edited = set(&set(text, "a", &[("version", "< 2")]).unwrap(), "b", &[("version", "*")]).unwrap();
        assert_eq!(edited, text.replace('*', "< 2").replace("so\r\n", "so\r\nb = \"*\"\r\n"));
        assert_eq!(remove(&edited, "b").unwrap(), text.replace('*', "< 2"));
    }
}
