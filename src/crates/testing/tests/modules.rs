//! No modules import each other in a circle. Cargo sees to that between crates, and this within them.
//!
//! A folder counts as one module to its siblings. Its `mod.rs` counts as one more sibling to the
//! files beside it, apart from what it only exports.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::{
    Attribute, Item, ItemUse, UseTree, Visibility,
    visit::{self, Visit},
};

type ModulePath = Vec<String>;

/// The paths that each module of a crate names, as they are written.
type Imports = BTreeMap<ModulePath, Vec<Vec<String>>>;

#[derive(Default)]
struct Finder {
    children: Vec<String>,
    paths: Vec<Vec<String>>,
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let mut lists = attributes.iter().filter_map(|it| it.meta.require_list().ok());
    lists.any(|list| list.path.is_ident("cfg") && list.tokens.to_string().contains("test"))
}

impl Finder {
    fn flatten(&mut self, prefix: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.flatten(&with(&path.ident), &path.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.flatten(prefix, tree)),
            UseTree::Name(name) => self.paths.push(with(&name.ident)),
            UseTree::Rename(name) => self.paths.push(with(&name.ident)),
            UseTree::Glob(_) => self.paths.push(prefix.into()),
        }
    }
}

impl Visit<'_> for Finder {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(module) if is_for_tests(&module.attrs) => {}
            Item::Mod(module) if module.attrs.iter().any(|it| it.path().is_ident("path")) => {}
            Item::Mod(module) if module.content.is_none() => {
                self.children.push(module.ident.to_string())
            }
            Item::Use(ItemUse { vis: Visibility::Inherited, attrs, tree, .. })
                if !is_for_tests(attrs) =>
            {
                self.flatten(&[], tree)
            }
            Item::Use(_) => {}
            item => visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}

fn read(file: &Path, module: ModulePath, imports: &mut Imports) {
    let mut finder = Finder::default();
    finder.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
    for child in finder.children {
        let files = [format!("{child}.rs"), format!("{child}/mod.rs")]
            .map(|name| file.with_file_name(name));
        let found = files.iter().find(|file| file.exists()).unwrap();
        read(found, [module.clone(), vec![child]].concat(), imports);
    }
    imports.insert(module, finder.paths);
}

/// The module that `path` leads to, where that is one of this crate.
fn resolve(imports: &Imports, from: &ModulePath, path: &[String]) -> ModulePath {
    let mut module = from.clone();
    for segment in path {
        match segment.as_str() {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            _ => match [module.clone(), vec![segment.clone()]].concat() {
                child if imports.contains_key(&child) => module = child,
                _ => break,
            },
        }
    }
    module
}

/// The imports that lie on a circle, or between two.
fn circular(imports: &Imports) -> BTreeSet<[String; 2]> {
    let mut edges = BTreeSet::new();
    for (from, paths) in imports {
        for to in paths.iter().map(|path| resolve(imports, from, path)).filter(|to| to != from) {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            let sibling = |module: &ModulePath| match module.get(..=shared) {
                Some(sibling) => sibling.join("::"),
                None => module.join("::") + "::self",
            };
            edges.insert([sibling(from), sibling(&to)]);
        }
    }
    loop {
        let before = edges.clone();
        edges.retain(|[from, to]| {
            before.iter().any(|it| it[0] == *to) && before.iter().any(|it| it[1] == *from)
        });
        if edges == before {
            return edges;
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let folders = fs::read_dir(crates).unwrap().map(|entry| entry.unwrap().path().join("src"));
    let mut circles = BTreeMap::new();
    for folder in folders.chain([crates.join("..")]) {
        let root =
            ["lib.rs", "main.rs"].map(|name| folder.join(name)).into_iter().find(|it| it.exists());
        let mut imports = Imports::new();
        read(&root.unwrap(), Vec::new(), &mut imports);
        circles.insert(folder, circular(&imports));
    }
    circles.retain(|_, edges| !edges.is_empty());
    assert!(circles.is_empty(), "{circles:?}");
}

#[test]
fn a_circle_through_a_folder_is_found() {
    let path = |text: &str| Vec::from_iter(text.split("::").map(String::from));
    let modules =
        [("a", "std::rc"), ("a::inner", "crate::b::B"), ("b", "super::a::A"), ("c", "crate::a")];
    let imports = modules.map(|(module, named)| (path(module), vec![path(named)])).into();
    assert_eq!(Vec::from_iter(circular(&imports)), [["a", "b"], ["b", "a"]]);
}
