use super::*;
use crate::source::Type;
use granit_parser::{Event, ScalarStyle};

/// A tree as text: `{key: value}`, `[item]`, and scalars in Rust's quoting.
fn outline(field: Field<'_>) -> String {
    let list = |parts: Vec<String>| parts.join(", ");
    match field.type_of() {
        Type::Map => format!(
            "{{{}}}",
            list(field.entries().into_iter().map(|(key, value)| format!("{key:?}: {}", outline(value))).collect())
        ),
        Type::List => format!("[{}]", list(field.items().into_iter().map(outline).collect())),
        Type::Null => "null".into(),
        _ => format!("{:?}", field.str()),
    }
}

fn ours(text: &str, literal: bool) -> Option<Vec<String>> {
    let (trees, error) = read_all(Parser::new(text, 0..text.len(), literal));
    error.is_none().then(|| trees.iter().map(|tree| outline(tree.root())).filter(|tree| tree != "null").collect())
}

fn granit(text: &str) -> Option<Vec<String>> {
    let mut open: Vec<(usize, Vec<String>)> = vec![(0, Vec::new())];
    let mut anchors: HashMap<usize, String> = HashMap::new();
    for event in granit_parser::Parser::new_from_str(text) {
        let (anchor, value) = match event.ok()?.0 {
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, anchor_id, .. }
                if matches!(&*value, "" | "~" | "null") =>
            {
                (anchor_id, "null".into())
            }
            Event::Scalar { value, anchor_id, .. } => (anchor_id, format!("{value:?}")),
            Event::Alias { anchor_id, .. } => (0, anchors.get(&anchor_id)?.clone()),
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push((anchor_id, Vec::new()));
                continue;
            }
            Event::SequenceEnd { .. } => {
                open.pop().map(|(anchor, items)| (anchor, format!("[{}]", items.join(", "))))?
            }
            Event::MappingEnd { .. } => open.pop().map(|(anchor, parts)| {
                (
                    anchor,
                    format!("{{{}}}", parts.chunks(2).map(|entry| entry.join(": ")).collect::<Vec<_>>().join(", ")),
                )
            })?,
            _ => continue,
        };
        anchors.insert(anchor, value.clone());
        open.last_mut()?.1.push(value);
    }
    Some(open.pop()?.1.into_iter().filter(|tree| tree != "null").collect())
}

/// Writes a value in any of YAML's styles, behind a key or dash that is indented by `indent`.
fn write_value(random: &mut fastrand::Rng, indent: usize, depth: usize, after_key: bool, out: &mut String) {
    let inner = indent + random.usize(1..4);
    let pad = " ".repeat(inner);
    if random.u8(..8) == 0 {
        *out += " &a";
    }
    match random.u8(if depth > 3 { 2..9 } else { 0..9 }) {
        0 | 7 if depth <= 3 => {
            for key in 0..random.usize(1..4) {
                let key = [format!("k{key}"), format!("\"k {key}\""), format!("'k:{key}' ")][random.usize(..3)].clone();
                *out += &format!(
                    "{}{pad}{key}:",
                    ["\n", "\n\n", " # note\n"][usize::from(out.ends_with(':')) * random.usize(..3)]
                );
                write_value(random, inner, depth + 1, true, out);
            }
        }
        1 => {
            let dash_indent = if after_key && random.bool() { indent } else { inner };
            for _ in 0..random.usize(1..4) {
                *out += &format!("\n{}-", " ".repeat(dash_indent));
                write_value(random, dash_indent, depth + 1, false, out);
            }
        }
        2 => {
            *out += [" [a, 'b', {c: d, \"e\":f}, [], {}]", " {a: [1, 2,], b: }", " [a: b, c]", " [fd00::1, a b]"]
                [random.usize(..4)]
        }
        3 => *out += &format!(" [\n{pad}a, # note\n{pad}b\n{pad}c,\n{pad}]"),
        4 => {
            *out += &format!(" {}{}\n{pad}first", ["|", ">"][random.usize(..2)], ["", "-", "+"][random.usize(..3)]);
            for _ in 0..random.usize(..5) {
                *out += &["\n".into(), format!("\n{pad}a: b # c"), format!("\n{pad}  deeper"), format!("\n{pad}- é")]
                    [random.usize(..4)];
            }
        }
        5 => {
            let quote = ["\"", "'", ""][random.usize(..3)];
            *out += &format!(" {quote}one{}{pad}two{quote}", ["\n", "  \n\n", "\n\n\n"][random.usize(..3)]);
        }
        6 => *out += [r#" "a\n\"\u00e9\ud83d\ude00\x41\\""#, " 'it''s'", " \"\"", " *a", ""][random.usize(..5)],
        _ => {
            *out +=
                [" fd00::/64", " a#b", " ::1", " -x", " http://a:1/b?c", " a, b", " 10 # note", " ~"][random.usize(..8)]
        }
    }
}

fn any_stream(random: &mut fastrand::Rng) -> String {
    let mut text = String::new();
    for _ in 0..random.usize(1..3) {
        text += "---\nbase: &a x\nvalue:";
        write_value(random, 0, 0, true, &mut text);
        text += "\n";
    }
    if random.u8(..4) == 0 { text.replace('\n', "\r\n") } else { text }
}

#[test]
fn it_reads_what_a_general_parser_reads() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut compared = 0;
    for _ in 0..5000 {
        let text = any_stream(&mut random);
        // An alias inside its own anchor is a cycle to granit, and the earlier anchor here.
        if let Some(theirs) = granit(&text) {
            assert_eq!(ours(&text, true), Some(theirs), "in:\n{text}");
            compared += 1;
        }
    }
    assert!(compared > 4500, "only {compared} streams were compared");
}

#[test]
fn it_refuses_the_broken_indentation_that_a_general_parser_refuses() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut refused = 0;
    for _ in 0..5000 {
        let mut lines: Vec<String> = any_stream(&mut random).lines().map(String::from).collect();
        let line = random.usize(1..lines.len());
        lines[line] = if random.bool() { format!(" {}", lines[line]) } else { lines[line].replacen("  ", " ", 1) };
        let text = lines.join("\n") + "\n";
        if text.contains("*a") {
            continue;
        }
        let theirs = granit(&text);
        refused += usize::from(theirs.is_none());
        assert_eq!(ours(&text, true), theirs, "in:\n{text}");
    }
    assert!(refused > 500, "only {refused} streams were broken");
}

#[test]
fn unquoted_ipv6_reads_as_it_does_in_kubectl() {
    assert_eq!(ours("a: [fd00::]", true).unwrap(), [r#"{"a": ["fd00::"]}"#]);
    assert_eq!(ours("- fd00::", true).unwrap(), [r#"[{"fd00:": null}]"#]);
    for refused in ["a: [::1]", "a: [fd00::/64, ::/0]", "a: fd00::", "a: ::", "a: [fd00::1]:6443"] {
        assert_eq!(ours(refused, true), None, "{refused}");
    }
}

#[test]
fn templates_are_stepped_over_and_defaults_are_read() {
    for (text, tree) in [
        ("a: [${X}, b]", r#"{"a": ["${X}", "b"]}"#),
        (r#"a: ${X:=["b", "c"]}"#, r#"{"a": ["b", "c"]}"#),
        ("a: 10.${ X:-244 }.0.0/16", r#"{"a": "10.244.0.0/16"}"#),
        (r#"a: "{{ get("x: y") }}/16""#, r#"{"a": "{{ get(\"x: y\") }}/16"}"#),
        ("{{- if .On }}\na: {{ x }}\n{{- end }}\nb: c", r#"{"a": "{{ x }}", "b": "c"}"#),
        (r#"{"a": "{{", "b": {"c": {}}}"#, r#"{"a": "{{", "b": {"c": {}}}"#),
    ] {
        assert_eq!(ours(text, false).unwrap(), [tree], "{text}");
    }
}

#[test]
fn direct_keys_beat_merged_ones_and_the_last_duplicate_counts() {
    let text = "x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {a: 0, a: 3, <<: [*x, *y]}";
    let (trees, _) = read_all(Parser::new(text, 0..text.len(), true));
    let merged = trees[0].root().get("z");
    assert_eq!(["a", "b", "c"].map(|key| merged.get(key).int().unwrap()), [3, 1, 2]);
    assert_eq!(merged.get("c").place().path(), "z.c");
}
