//! A file as blocks, and what is said of one that does not parse.

use super::hcl::{self, Block, Error};
use super::json;
use netvet_base::finding::{Component, Findings, Severity};
use netvet_base::paths;
use netvet_base::source::{Object, Place, line_at, template};
use netvet_deploy::Repository;
use netvet_deploy::rules::{SYNTAX_ERROR, UNCHECKED_VALUE};
use std::rc::Rc;

/// Reports a file that does not parse, unless it is a template for another tool to fill in.
pub fn parse(repository: &Repository<'_>, file: usize, findings: &mut Findings) -> Option<Block> {
    let (text, name) = (&repository.file(file).text, repository.name(file));
    let place = |at: usize| {
        let at = text.floor_char_boundary(at);
        let width = text[at..].chars().next().filter(|next| !next.is_control()).map_or(0, char::len_utf8);
        Place::in_text(Rc::new(Object { file, ..Object::default() }), at..at + width)
    };
    let mut pass_over = |at, why: &str| {
        findings.add(&UNCHECKED_VALUE, &place(at), format!("{why}, so what depends on it was not checked"));
        None
    };
    if is_encrypted(text) {
        return pass_over(0, "this file is encrypted");
    }
    match if name.ends_with(".json") { json::parse(text, file) } else { hcl::parse(text, file) } {
        Ok(body) => Some(body),
        Err(Error::NotModelled) => pass_over(0, "this file uses a part of HCL's JSON that netvet does not read"),
        Err(Error::Limit { at }) => {
            let limit = "the file has more than 64 levels, 128 operators in a row or 50 repeated keys";
            report_limit(findings, &place(at), limit, Severity::Warning);
            None
        }
        Err(Error::Syntax { at, .. }) if is_template(line_at(text, text.floor_char_boundary(at))) => None,
        Err(Error::Syntax { at, .. }) if has_bare_placeholder(line_at(text, text.floor_char_boundary(at))) => {
            pass_over(at, "this file has a placeholder that is yet to be filled in")
        }
        Err(Error::Syntax { at, .. }) if is_of_terraform_0_11(repository, file) => {
            pass_over(at, "this file is written for Terraform 0.11")
        }
        Err(Error::Syntax { at, message }) => {
            findings
                .add(&SYNTAX_ERROR, &place(at), format!("this is not HCL: {message}"))
                .rejected_by(Some(Component::Terraform).filter(|_| !paths::is_terragrunt(name)));
            None
        }
    }
}

fn is_template(line: &str) -> bool {
    ["{{", "{%", "<%"].iter().any(|marker| line.contains(marker))
}

/// `<name>`, `@NAME@` or `$NAME`, outside strings and comments.
fn has_bare_placeholder(line: &str) -> bool {
    let code = line.split('"').step_by(2).collect::<String>();
    let code = code.split('#').next().unwrap_or("").as_bytes();
    (0..code.len()).map(|at| &code[at..]).any(|rest| {
        matches!(rest, [b'$', b'A'..=b'Z', ..] | [b'$', b'{', b'A'..=b'Z', ..])
            || template::blank_at_start(rest).is_some()
            || template::starts_with_placeholder(rest)
    })
}

/// That release has a looser grammar. It shows in a module that puts every reference and every type in quotes.
fn is_of_terraform_0_11(repository: &Repository<'_>, file: usize) -> bool {
    let folder = repository.folder(file);
    let is_beside = |&other: &usize| repository.folder(other) == folder && repository.name(other).ends_with(".tf");
    let lines = repository.under(folder).filter(is_beside).flat_map(|other| repository.file(other).text.lines());
    let arguments = lines.filter_map(|line| line.split_once(" = ")).map(|(name, value)| (name.trim(), value.trim()));
    let (mut quoted, mut bare) = (false, false);
    for (name, value) in arguments.filter(|(name, _)| !name.contains([' ', '#', '/'])) {
        let is_type = |types: [&str; 3]| name == "type" && types.iter().any(|start| value.starts_with(start));
        quoted |= value.starts_with("\"${") || is_type(["\"string\"", "\"list\"", "\"map\""]);
        bare |= is_type(["string", "list(", "map("])
            || ["var.", "local.", "module.", "data."].iter().any(|start| value.starts_with(start))
            || (value.starts_with(char::is_alphabetic) && value.ends_with(".id"));
    }
    quoted && !bare
}

/// By git-crypt, Ansible Vault, transcrypt, age, PGP, strongbox or SOPS, all of which keep a file's name.
fn is_encrypted(text: &str) -> bool {
    const STARTS: [&str; 7] = [
        "\0GITCRYPT",
        "$ANSIBLE_VAULT",
        "U2FsdGVk",
        "age-encryption.org",
        "-----BEGIN AGE",
        "-----BEGIN PGP",
        "# STRONGBOX",
    ];
    let text = text.trim_start();
    STARTS.iter().any(|start| text.starts_with(start)) || (text.starts_with('{') && text.contains("\"ENC["))
}

pub fn report_limit(findings: &mut Findings, place: &Place, limit: &str, severity: Severity) {
    let message = format!("{limit}, so what depends on this was not checked");
    findings.add(&UNCHECKED_VALUE, place, message).severity(severity).help("This is one of netvet's limits.");
}
