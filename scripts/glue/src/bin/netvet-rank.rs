//! Names a stripped module's functions by the places that they should take, for wasm-opt to sort them by.
//!
//! gzip refers back only 32 KB, so a module is smaller when functions with like code stand together.

use anyhow::{Result, bail};
use std::collections::HashMap;
use wasm_encoder::{NameMap, NameSection, Section};
use wasmparser::{Parser, Payload, TypeRef};

/// A run of this many bytes is worth referring back to.
const RUN: usize = 6;
/// A run in more functions than this is in reach wherever a function stands.
const COMMON: usize = 300;
const REACH: usize = 30_000;
/// A call takes one byte to name these. They stay where wasm-opt has put them, as those that are called most.
const SHORT_INDICES: usize = 128;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args_os().collect();
    let [_, path] = args.as_slice() else { bail!("usage: netvet-rank MODULE") };
    let mut module = std::fs::read(path)?;
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(&module) {
        match payload? {
            Payload::ImportSection(section) => {
                imported = section.into_imports().flatten().filter(|one| matches!(one.ty, TypeRef::Func(_))).count();
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let (mut functions, mut names) = (NameMap::new(), NameSection::new());
    let staying = SHORT_INDICES.saturating_sub(imported).min(bodies.len());
    let ranks = (0..staying).chain(ranks(&bodies[staying..]).into_iter().map(|rank| staying + rank));
    for (index, rank) in (u32::try_from(imported)?..).zip(ranks) {
        functions.append(index, &format!("f{rank:06}"));
    }
    names.functions(&functions);
    names.append_to(&mut module);
    Ok(std::fs::write(path, module)?)
}

/// Each next place goes to the body that has the largest share of its runs in reach.
fn ranks(bodies: &[&[u8]]) -> Vec<usize> {
    let mut reach = Reach::of(bodies);
    let (mut ranks, mut placed, mut oldest, mut bytes) = (vec![0; bodies.len()], Vec::new(), 0, 0);
    let mut waiting: Vec<usize> = (0..bodies.len()).collect();
    while let Some(likest) = (0..waiting.len()).max_by_key(|&at| reach.share_of(waiting[at])) {
        let body = waiting.swap_remove(likest);
        ranks[body] = placed.len();
        placed.push(body);
        reach.count(body, 1);
        bytes += bodies[body].len();
        while bytes > REACH && placed[oldest] != body {
            reach.count(placed[oldest], -1);
            bytes -= bodies[placed[oldest]].len();
            oldest += 1;
        }
    }
    ranks
}

/// The runs of the bodies that were placed last.
struct Reach<'m> {
    runs_of: Vec<Vec<&'m [u8]>>,
    runs: HashMap<&'m [u8], Run>,
    /// For each body, how many of its runs are in reach.
    shared: Vec<i32>,
}

#[derive(Default)]
struct Run {
    holders: Vec<usize>,
    holders_in_reach: i32,
}

impl<'m> Reach<'m> {
    fn of(bodies: &[&'m [u8]]) -> Reach<'m> {
        let (mut runs_of, mut runs) = (vec![Vec::new(); bodies.len()], HashMap::<_, Run>::new());
        for (body, code) in bodies.iter().enumerate() {
            for bytes in code.windows(RUN) {
                let holders = &mut runs.entry(bytes).or_default().holders;
                if holders.last() != Some(&body) {
                    holders.push(body);
                    runs_of[body].push(bytes);
                }
            }
        }
        runs.retain(|_, run| run.holders.len() <= COMMON);
        Reach { runs_of, runs, shared: vec![0; bodies.len()] }
    }

    /// In thousandths.
    fn share_of(&self, body: usize) -> usize {
        self.shared[body] as usize * 1000 / (self.runs_of[body].len() + 1)
    }

    /// A body comes into reach, or leaves it.
    fn count(&mut self, body: usize, step: i32) {
        for bytes in &self.runs_of[body] {
            let Some(run) = self.runs.get_mut(bytes) else { continue };
            run.holders_in_reach += step;
            if run.holders_in_reach == step.max(0) {
                run.holders.iter().for_each(|&holder| self.shared[holder] += step);
            }
        }
    }
}
