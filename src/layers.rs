//! Holds the source to its rule that imports run one way.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// Each may use those after it.
const LAYERS: [&str; 6] = ["ui", "browser", "coord", "source", "config", "model"];

#[test]
fn no_layer_uses_one_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut offences = Vec::new();
    for (rank, layer) in LAYERS.iter().enumerate() {
        for file in rust_files(&root.join(layer)) {
            let name = file.strip_prefix(&root).unwrap();
            let depth = name.iter().count() - usize::from(name.ends_with("mod.rs"));
            let used = top_modules(&fs::read_to_string(&file).unwrap(), depth);
            let above = used.iter().filter(|module| LAYERS[..rank].contains(&module.as_str()));
            offences.extend(above.map(|module| format!("{} uses {module}", name.display())));
        }
    }
    assert_eq!(offences, [""; 0]);
}

#[test]
fn every_spelling_of_an_import_is_found() {
    let code = "
        /// See [`crate::comment`].
        use crate::{a::{inner, other}, b,
            c::Name};
        use super::{sibling};
        fn f() { crate::d::g(); super::super::e::h(); }";
    assert_eq!(top_modules(code, 2), ["a", "b", "c", "d", "e"]);
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| rust_files(&entry.unwrap().path())).collect()
    } else {
        Vec::from_iter(path.extension().is_some_and(|end| end == "rs").then(|| path.into()))
    }
}

/// The crate's own top modules that `code` names, in a module `depth` levels below the root.
fn top_modules(code: &str, depth: usize) -> Vec<String> {
    let code: String = code.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect();
    let code = code.replace(&"super::".repeat(depth), "crate::");
    let paths = code.split("crate::").skip(1);
    let items = paths.flat_map(|path| path.strip_prefix('{').map_or(vec![path], items_of_group));
    let first_word = |item: &str| item.trim().chars().take_while(|c| c.is_alphanumeric()).collect();
    items.map(first_word).collect()
}

/// Where each item starts, in the text that follows an opening brace.
fn items_of_group(group: &str) -> Vec<&str> {
    let (mut items, mut nesting) = (vec![group], 0);
    for (at, character) in group.char_indices() {
        match character {
            '{' => nesting += 1,
            '}' if nesting == 0 => break,
            '}' => nesting -= 1,
            ',' if nesting == 0 => items.push(&group[at + 1..]),
            _ => {}
        }
    }
    items
}
