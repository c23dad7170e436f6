//! Hands each item that is no object to the format of its type.

use super::found::Reading;
use super::written;
use crate::formats::addons::{Chart, Release};
use crate::formats::installers::talos;
use crate::formats::reader::Reader;
use crate::formats::{clouds, commands, machines, outline};
use crate::plan::Part;
use netvet_base::limits::Exceeded;
use netvet_base::order::Order;
use netvet_base::source::{Cause, Field, File, Object, Purpose, Tree, Value};
use netvet_deploy::{Body, Item, Title};
use std::rc::Rc;
use typed_arena::Arena;

type Read<'a> = Box<dyn Fn(&mut Reader<'_>) + 'a>;

/// Makes the fields that formats read out of an item's values, and keeps their trees.
struct Fields<'a, 't> {
    arena: &'a Arena<Tree<'t>>,
    trees: Vec<&'a Tree<'t>>,
}

impl<'a, 't> Fields<'a, 't> {
    fn of(&mut self, value: &Value<'t>) -> Result<Field<'a>, Exceeded> {
        let tree = &*self.arena.alloc(value.flatten()?);
        self.trees.push(tree);
        Ok(tree.root())
    }

    fn of_all(&mut self, values: &[Value<'t>]) -> Result<Vec<Field<'a>>, Exceeded> {
        values.iter().map(|value| self.of(value)).collect()
    }
}

/// The formats for what an engine's resolvers deploy. Those that no engine in a program names take no room in it.
#[derive(Clone, Copy)]
pub struct ItemFormats(for<'a, 't> fn(&'a Body<'t>, &'a str, &mut Fields<'a, 't>) -> Found<'a>);

impl ItemFormats {
    pub const ALL: ItemFormats = ItemFormats(format_of);
    pub const TALOS: ItemFormats = ItemFormats(talos_format_of);
}

/// How the item is read, if it bears on addresses.
type Found<'a> = Result<Option<Read<'a>>, Exceeded>;

/// An object's format goes by its text instead.
fn format_of<'a, 't>(body: &'a Body<'t>, path: &'a str, fields: &mut Fields<'a, 't>) -> Found<'a> {
    Ok(Some(match body {
        Body::Object(_) => return Ok(None),
        Body::Release(release) => {
            let release = Release {
                chart: &release.chart,
                name: fields.of(&release.name)?.str(),
                version: fields.of(&release.version)?,
                values: fields.of(&release.values)?,
            };
            let Some(chart) = Chart::find(release.chart, release.values, "") else { return Ok(None) };
            Box::new(move |cx| chart.read_release(&release, cx))
        }
        Body::Resource(resource) => {
            let properties = fields.of(&resource.properties)?;
            let Some(kind) = clouds::kind_of(resource) else { return Ok(None) };
            Box::new(move |cx| kind.read(resource, properties, cx))
        }
        Body::Command(command) => {
            let words = [vec![fields.of(&command.program)?], fields.of_all(&command.arguments)?].concat();
            let words: Vec<_> = words.into_iter().filter_map(Field::text).collect();
            let Some((program, arguments)) = commands::started(&words) else { return Ok(None) };
            let (first, arguments) = (words[0], arguments.to_vec());
            Box::new(move |cx| program.run(first.place(), &arguments, cx))
        }
        Body::Environment(environment) => {
            let variables = fields.of(&environment.variables)?;
            Box::new(move |cx| machines::read_environment(variables, environment.is_of_runtime, cx))
        }
        Body::Machines(list) => {
            let mut listed = Vec::new();
            for machine in &list.listed {
                listed.push((fields.of(&machine.name)?, fields.of_all(&machine.addresses)?));
            }
            Box::new(move |cx| {
                for (name, addresses) in &listed {
                    machines::read_machine(*name, addresses, list.are_distinct, cx);
                }
            })
        }
        Body::TalosMachine(_) => return talos_format_of(body, path, fields),
        Body::BrokenText(text) => {
            let text = fields.of(text)?;
            if outline::reader_of(text.str(), "").is_none() {
                return Ok(None);
            }
            // Parsing it reports the fault.
            Box::new(move |cx| cx.embedded(text, &mut |_, _| {}))
        }
    }))
}

fn talos_format_of<'a, 't>(body: &'a Body<'t>, path: &'a str, fields: &mut Fields<'a, 't>) -> Found<'a> {
    let Body::TalosMachine(machine) = body else { return Ok(None) };
    let (documents, host) = (fields.of(&machine.documents)?, fields.of(&machine.host)?);
    Ok(Some(Box::new(move |cx| talos::read_deployed(machine, documents, host, path, cx))))
}

impl Reading {
    /// Returns the file and document of all that the item is made of.
    pub(super) fn item(
        &mut self,
        item: &Item<'_>,
        input: &File,
        path: &str,
        formats: ItemFormats,
    ) -> Result<Vec<(usize, usize)>, Exceeded> {
        let arena = Arena::new();
        let mut fields = Fields { arena: &arena, trees: Vec::new() };
        let read = formats.0(&item.body, path, &mut fields)?;
        let object = Rc::new(match read {
            Some(_) => named(self.next_object(item.file, item.index), item.body.title()),
            None => Object { file: item.file, document: item.index, ..Object::default() },
        });
        let is_alternative = item.placement.is_alternative;
        let of_trees = fields.trees.iter().find_map(|tree| tree.root().partial());
        let partial = of_trees.or_else(|| is_alternative.then(|| Cause::RunTime.at(item.body.place())));
        for tree in &fields.trees {
            tree.set_object(object.clone());
            tree.replace_partial(partial.clone());
            if input.purpose == Purpose::Context {
                written::find_ranges(tree.root(), &mut self.context_ranges);
            }
        }
        let Some(read) = read else {
            self.skipped += 1;
            return Ok(Vec::new());
        };
        self.note_setup(input, || item.body.place().part_of(&object));
        self.state(item.file, None, &mut |cx| {
            read(cx);
            cx.statement.is_borrowed = item.placement.is_borrowed;
            if is_alternative {
                cx.statement.part = Part::Alone;
            }
        });
        let mut layers: Vec<_> = fields.trees.iter().flat_map(|tree| tree.sources()).collect();
        layers.push(item.body.place().object.source());
        layers.order();
        layers.dedup();
        Ok(layers)
    }
}

fn named(object: Object, Title { kind, namespace, name }: Title<'_>) -> Object {
    if name.is_empty() {
        return Object { label: (!kind.is_empty()).then(|| kind.into()), ..object };
    }
    let namespace = if namespace.is_empty() { "default" } else { namespace };
    Object { label: Some([kind, name].join("/")), identity: [kind, namespace, name].join("/"), ..object }
}
