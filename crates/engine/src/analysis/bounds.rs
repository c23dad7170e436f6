//! A limit that one file passes costs only that file, and the report names it.

use crate::Engine;
use netvet_base::finding::{Draft, Findings, Severity};
use netvet_base::limits::{self, Exceeded};
use netvet_base::net::mention::mentions;
use netvet_base::paths::{self, Paths};
use netvet_base::source::{File, Object, Place, Purpose};
use netvet_checks::formats::{self, Reading};
use netvet_checks::plan::Layout;
use netvet_checks::rules::UNCHECKED_VALUE;
use netvet_deploy::inventory::text::is_inventory;
use netvet_deploy::{Repository, Resolution};
use std::rc::Rc;
use typed_arena::Arena;

/// Text that only a tool gives a meaning: a release, an application, a talconfig's nodes, a play.
const SIGNS_OF_TOOLS: [&str; 5] =
    ["\nkind: HelmRelease", "\nkind: Kustomization", "\nkind: Application", "\nclusterName:", "\n  tasks:"];

pub struct PastLimit {
    pub file: usize,
    /// A clause.
    pub limit: String,
}

/// Reads the files, and again without each that passes a limit. That is an error where there is no other file to
/// report on, and at admission, which allows nothing on a part of the facts.
pub fn read(engine: Engine, files: &[File], paths: &Paths<'_>) -> Result<(Reading, Vec<PastLimit>), Exceeded> {
    let may_leave_out = files.iter().all(|file| file.purpose == Purpose::Input);
    let (empty, mut left_out) = (File::default(), Vec::<PastLimit>::new());
    loop {
        let mut read = None;
        (engine.parse_ahead)(files, &mut |supply| {
            let trees = Arena::new();
            let mut repository = Repository::new(files, paths, &trees);
            repository.supply = supply;
            for past in &left_out {
                repository.leave_out(past.file, &empty);
            }
            let resolution = Resolution::of(&repository, engine.resolvers);
            read = Some(resolution.and_then(|resolution| formats::read(&repository, resolution, engine.item_formats)));
        });
        let exceeded = match read.expect("the work is run") {
            Ok(reading) => return Ok((reading, left_out)),
            Err(exceeded) => exceeded,
        };
        let culprit = |(file, path): (usize, &String)| Some(PastLimit { file, limit: exceeded.of_file(path)?.into() });
        let has_room = may_leave_out && left_out.len() < limits::FILES_LEFT_OUT.min(files.len() - 1);
        match paths.all().iter().enumerate().find_map(culprit) {
            Some(past) if has_room => left_out.push(past),
            _ => return Err(exceeded),
        }
    }
}

/// Each is a warning if the file could hide a fault.
pub fn findings(left_out: &[PastLimit], layout: &Layout<'_>) -> Vec<Draft> {
    let mut findings = Findings::default();
    let mut add = |file: usize, message: String, could_hide_fault: bool| {
        let place = Place::in_text(Rc::new(Object { file, ..Object::default() }), 0..0);
        let is_in_use = layout.files[file].required || !layout.is_aside(file);
        let severity = if could_hide_fault && is_in_use { Severity::Warning } else { Severity::Note };
        findings.add(&UNCHECKED_VALUE, &place, message).severity(severity);
    };
    for PastLimit { file, limit } in left_out {
        let (path, text) = (&layout.paths.all()[*file], &layout.files[*file].text);
        // Any other file may lead to addresses that it does not hold.
        let lists_only_names = is_inventory(path, text) && !text.contains('=') && mentions(text).next().is_none();
        add(*file, format!("this file was not checked: {limit}"), !lists_only_names);
    }
    for (file, input) in layout.files.iter().enumerate().filter(|(_, input)| input.text.len() > limits::SEARCHED_BYTES)
    {
        let has_sign = |sign: &&str| memchr::memmem::find(input.text.as_bytes(), sign.as_bytes()).is_some();
        if paths::carrier(&layout.paths.all()[file]).is_some() || SIGNS_OF_TOOLS.iter().any(has_sign) {
            let message = "what a tool would make of this file was not checked: it is larger than 4 MiB".into();
            add(file, message, mentions(&input.text).next().is_some());
        }
    }
    findings.drafts
}
