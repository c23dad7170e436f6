//! The files of a request, by path. Each is parsed at most once, when a resolver first asks for it.

use crate::document::Document;
use memchr::memmem::Finder;
use netvet_base::glob::{Glob, split_at_wildcard};
use netvet_base::limits::{self, Exceeded};
use netvet_base::paths::{self, Classification, Language, Paths};
use netvet_base::source::shell::{self, syntax::Block};
use netvet_base::source::yaml::{Detached, Parser, SyntaxError};
use netvet_base::source::{Field, File, Object, Place, Tree, Value, folder_of, paste};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use typed_arena::Arena;

/// Hands over a file's documents, once, if they were parsed ahead.
pub type Supply<'s> = &'s dyn Fn(usize) -> Option<Vec<Detached>>;

pub struct Repository<'t> {
    files: Vec<&'t File>,
    paths: &'t Paths<'t>,
    by_path: BTreeMap<&'t str, usize>,
    trees: &'t Arena<Tree<'t>>,
    parsed: Vec<OnceCell<Parsed<'t>>>,
    /// For each file, the first bound that cut work on it short.
    pub(crate) bounds: RefCell<BTreeMap<usize, (Place, &'static str)>>,
    scripts: Vec<OnceCell<Option<Rc<Block>>>>,
    pub supply: Supply<'t>,
}

/// A file as YAML or JSON.
#[derive(Default)]
pub struct Parsed<'t> {
    pub documents: Vec<Document<'t>>,
    /// The documents that do not parse, each with its position among all.
    pub errors: Vec<(usize, SyntaxError)>,
}

impl<'t> Repository<'t> {
    /// `paths` are those of `files`, and `trees` keeps whatever is parsed.
    pub fn new(files: &'t [File], paths: &'t Paths<'t>, trees: &'t Arena<Tree<'t>>) -> Repository<'t> {
        let mut by_path = BTreeMap::new();
        by_path.extend(paths.all().iter().map(String::as_str).zip(0..));
        let parsed = files.iter().map(|_| OnceCell::new()).collect();
        let scripts = files.iter().map(|_| OnceCell::new()).collect();
        Repository {
            files: files.iter().collect(),
            paths,
            by_path,
            trees,
            parsed,
            bounds: RefCell::default(),
            scripts,
            supply: &|_| None,
        }
    }

    /// Puts a file out of sight. `empty` takes its place, so that the others keep their numbers.
    pub fn leave_out(&mut self, file: usize, empty: &'t File) {
        self.by_path.remove(self.path(file));
        self.files[file] = empty;
    }

    /// Has the report warn that a bound may hide a fault here.
    pub fn note_bound(&self, place: Place, message: &'static str) {
        self.bounds.borrow_mut().entry(place.object.file).or_insert((place, message));
    }

    pub fn file(&self, file: usize) -> &'t File {
        self.files[file]
    }

    pub fn path(&self, file: usize) -> &'t str {
        &self.paths.all()[file]
    }

    pub fn classification(&self, file: usize) -> &'t Classification {
        self.paths.classification(file)
    }

    /// The innermost folder that holds every file.
    pub fn top(&self) -> &'t str {
        self.paths.top()
    }

    /// With its final slash; empty at the top.
    pub fn folder(&self, file: usize) -> &'t str {
        folder_of(self.path(file))
    }

    /// The last part of its path.
    pub fn name(&self, file: usize) -> &'t str {
        &self.path(file)[self.folder(file).len()..]
    }

    /// Every file, in the order given.
    pub fn all(&self) -> Range<usize> {
        0..self.files.len()
    }

    pub fn find(&self, path: &str) -> Option<usize> {
        self.by_path.get(path).copied()
    }

    /// The files in a folder and in all below it, by path. `folder` has its final slash.
    pub fn under<'r>(&'r self, folder: &'r str) -> impl Iterator<Item = usize> + 'r {
        let from = self.by_path.range::<&str, _>(folder..);
        from.take_while(move |(path, _)| path.starts_with(folder)).map(|(_, &file)| file)
    }

    /// The file at a path from `folder` or, if there is none, those that it matches as a pattern, by path.
    pub fn matching(&self, folder: &str, pattern: &str) -> Vec<usize> {
        let path = paths::join(folder, pattern);
        if !pattern.contains(['*', '?', '[']) || self.find(&path).is_some() {
            return self.find(&path).filter(|_| !pattern.is_empty()).into_iter().collect();
        }
        let glob = Glob::of_paths(&path);
        self.under(split_at_wildcard(&path).0).filter(|&file| glob.matches(self.path(file))).collect()
    }

    /// The files that a resolver may look through: all but dumps, and what stands for objects at admission.
    pub fn searchable(&self) -> impl Iterator<Item = usize> + '_ {
        self.all().filter(|&file| {
            self.files[file].text.len() <= limits::SEARCHED_BYTES && !self.files[file].is_from_api_server()
        })
    }

    /// The searchable files that hold this text, which spares all others a parse.
    pub fn mentioning(&self, text: &str) -> Vec<usize> {
        let finder = Finder::new(text);
        self.searchable().filter(|&file| finder.find(self.files[file].text.as_bytes()).is_some()).collect()
    }

    pub fn documents(&self, file: usize) -> &[Document<'t>] {
        &self.parsed(file).documents
    }

    pub fn parsed(&self, file: usize) -> &Parsed<'t> {
        self.parsed[file].get_or_init(|| {
            if let Some(trees) = self.take_parsed_ahead(file) {
                return self.collect(&mut trees.map(|(tree, _)| Ok(tree)), file);
            }
            let File { text, literal, .. } = self.files[file];
            // A program's fences are in its strings.
            if Language::of(self.path(file), text) == Language::Program {
                return self.read([Parser::new(text, 0..text.len(), *literal)], file);
            }
            self.read(paste::unfenced(text).into_iter().map(|span| Parser::new(text, span, *literal)), file)
        })
    }

    /// The file's trees, each with its text's span, if they are ready and nothing has taken them.
    pub fn take_parsed_ahead(&self, file: usize) -> Option<impl Iterator<Item = (Tree<'t>, Range<usize>)> + use<'t>> {
        let input = self.files[file];
        // One that is left out has no text.
        let documents = (self.supply)(file).filter(|_| !input.text.is_empty())?;
        Some(documents.into_iter().map(move |document| {
            let span = document.span.clone();
            (document.into_tree(input), span)
        }))
    }

    /// The statements of a script that is all of a file, and within the limits. Many scripts may source one library.
    pub fn script(&self, text: &Value<'t>) -> Option<Rc<Block>> {
        let file = text.as_written()?.tree().sources().first()?.0;
        let is_whole = std::ptr::eq(text.str(), self.files.get(file)?.text.as_str());
        is_whole.then(|| self.scripts[file].get_or_init(|| shell::parse(text.str()).ok().map(Rc::new)).clone())?
    }

    /// The file's documents, if a resolver has asked for them.
    pub fn already_parsed(&self, file: usize) -> Option<&Parsed<'t>> {
        self.parsed[file].get()
    }

    /// All of a file as one string.
    pub fn text(&self, file: usize) -> Value<'t> {
        self.keep(Tree::of_text(&self.files[file].text), file, 0).into()
    }

    /// The documents that are written in a string, such as an inline patch or a template that was filled in.
    pub fn documents_in(&self, string: &Value<'t>) -> Result<Parsed<'t>, Exceeded> {
        let (file, document) = string.place().object.source();
        let field = match string.as_written() {
            Some(field) => field,
            None => self.keep(string.flatten()?, file, document),
        };
        let mut parsed = field.text().map(|text| self.read([Parser::within(text)], file)).unwrap_or_default();
        for inner in &mut parsed.documents {
            inner.index = document;
        }
        Ok(parsed)
    }

    /// Keeps a tree that was read from a file for as long as the others.
    pub fn keep(&self, tree: Tree<'t>, file: usize, document: usize) -> Field<'t> {
        tree.set_object(Rc::new(Object { file, document, ..Object::default() }));
        self.trees.alloc(tree).root()
    }

    fn read(&self, parsers: impl IntoIterator<Item = Parser<'t>>, file: usize) -> Parsed<'t> {
        let documents = |mut parser: Parser<'t>| std::iter::from_fn(move || parser.next_document(&mut |_| false));
        self.collect(&mut parsers.into_iter().flat_map(documents), file)
    }

    fn collect(&self, documents: &mut dyn Iterator<Item = Result<Tree<'t>, SyntaxError>>, file: usize) -> Parsed<'t> {
        let mut parsed = Parsed::default();
        for (index, document) in documents.enumerate() {
            match document {
                Ok(tree) => parsed.documents.push(Document { value: self.keep(tree, file, index).into(), file, index }),
                Err(error) => parsed.errors.push((index, error)),
            }
        }
        parsed
    }
}
