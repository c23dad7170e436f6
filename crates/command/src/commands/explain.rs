use crate::arguments::{Explain, Format};
use crate::failure::{Failure, Status};
use crate::output::page::{Page, wrap};
use crate::output::style::{self, bold, paint};
use crate::output::table::table;
use crate::session::Session;
use netvet_engine::rules::{RuleInfo, rules};

const WIDEST_PROSE: usize = 100;

pub fn run(session: &Session<'_>, Explain { rule, format }: &Explain) -> Result<Status, Failure> {
    let (all, console) = (rules(), &session.console);
    match (rule.as_deref().map(|id| find(&all, id)).transpose()?, format) {
        (Some(rule), Format::Json) => console.print_json(rule)?,
        (Some(rule), Format::Text) => console.print(&explanation(console.page(), rule))?,
        (None, Format::Json) => console.print_json(&all)?,
        (None, Format::Text) => {
            let rows = all.iter().map(|rule| [rule.id, rule.severity.name(), rule.summary].map(Into::into));
            console.print(&table(console.page(), Some(["RULE", "SEVERITY", "SUMMARY"]), rows))?;
        }
    }
    Ok(Status::Clean)
}

fn find<'r>(all: &'r [RuleInfo], id: &str) -> Result<&'r RuleInfo, Failure> {
    all.iter().find(|rule| rule.id == id).ok_or_else(|| {
        let typed = id.to_lowercase();
        let words: Vec<&str> = typed.split(['-', '_', ' ']).collect();
        let shared = |rule: &RuleInfo| rule.id.split('-').filter(|word| words.contains(word)).count();
        let most = all.iter().map(shared).fold(1, usize::max);
        let near: Vec<&str> = all.iter().filter(|rule| shared(rule) == most).map(|rule| rule.id).collect();
        let hint = if near.is_empty() {
            "`netvet explain` lists them".into()
        } else {
            format!("did you mean {}?", near.join(" or "))
        };
        Failure(format!("no rule \"{id}\"; {hint}"))
    })
}

fn explanation(page: Page, rule: &RuleInfo) -> Vec<String> {
    let prose = |text: &'static str| text.lines().flat_map(move |line| wrap(line, page.width.min(WIDEST_PROSE)));
    let mut lines = vec![paint(style::of(rule.severity), &format!("{}[{}]", rule.severity.name(), rule.id))];
    lines.extend(prose(rule.summary).map(|line| bold(&line)));
    lines.push(String::new());
    lines.extend(prose(rule.explanation));
    let examples = [
        ("Given the previous version:", rule.old.as_ref()),
        ("Reported:", Some(&rule.bad)),
        ("Not reported:", Some(&rule.good)),
    ];
    for (title, text) in examples {
        let Some(text) = text else { continue };
        lines.extend([String::new(), bold(title), String::new()]);
        lines.extend(text.trim_end().lines().map(|line| format!("    {line}").trim_end().into()));
    }
    lines
}
