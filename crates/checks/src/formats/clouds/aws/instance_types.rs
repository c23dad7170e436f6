//! How many network interfaces EC2's instance types have, and how many addresses each takes.

use crate::plan::cloud::Interfaces;

/// From each size on, in `xlarge`s: its interfaces, and the addresses of each.
type Steps = &'static [(u32, i64, i64)];

const USUAL: Steps = &[(1, 4, 15), (4, 8, 30), (16, 15, 50)];
const EIGHTH_INTEL: Steps = &[(1, 4, 30), (4, 8, 50), (8, 10, 50), (12, 12, 50), (16, 16, 64), (32, 24, 64)];
const EIGHTH_AMD: Steps = &[(1, 4, 20), (2, 4, 40), (4, 8, 40), (8, 10, 40), (12, 12, 64), (16, 16, 64), (48, 24, 64)];

/// `None` for a family or a size that is not known here.
pub fn interfaces(instance_type: &str) -> Option<Interfaces> {
    let (family, size) = instance_type.split_once('.')?;
    let multiple = size.strip_suffix("xlarge").and_then(|n| if n.is_empty() { Some(1) } else { n.parse().ok() });
    let of_size = |steps: Steps| steps.iter().rfind(|step| Some(step.0) <= multiple).map(|step| (step.1, step.2));
    let is_burstable = matches!(family, "t2" | "t3" | "t3a" | "t4g");
    let generation = family.strip_prefix(['c', 'm', 'r']).unwrap_or("");
    let is_usual = (generation.starts_with(['5', '6', '7']) && generation != "5zn")
        || matches!(generation, "8g" | "8gd")
        || matches!(family, "a1" | "c4" | "r4" | "i3" | "i4g" | "i7i" | "i8g" | "g6" | "inf2");
    let is_eighth_intel = matches!(generation, "8i" | "8id" | "8i-flex");
    let (count, addresses) = match size {
        "nano" | "micro" if is_burstable => (2, 2),
        "small" if is_burstable => (if family == "t3a" { 2 } else { 3 }, 4),
        "medium" if is_burstable => (3, 6),
        "large" if is_burstable => (3, 12),
        "xlarge" | "2xlarge" if is_burstable => (if family == "t2" { 3 } else { 4 }, 15),
        "medium" if is_usual || generation == "8a" => (2, 4),
        "large" if is_usual => (3, 10),
        "large" if is_eighth_intel || generation == "8a" => (3, 20),
        "xlarge" | "2xlarge" | "4xlarge" if family == "g4dn" => (3, 10),
        "xlarge" | "2xlarge" | "4xlarge" | "8xlarge" if family == "g5" || family == "i4i" => of_size(USUAL)?,
        "3xlarge" | "6xlarge" => return None,
        "32xlarge" if generation.starts_with("6i") && generation.ends_with('n') => return None,
        _ if is_usual => of_size(USUAL)?,
        _ if is_eighth_intel => of_size(EIGHTH_INTEL)?,
        _ if generation == "8a" => of_size(EIGHTH_AMD)?,
        _ => return None,
    };
    // A managed group's nodes run more pods from 30 processors on.
    Some(Interfaces { addresses, count, most_pods: if multiple >= Some(8) { 250 } else { 110 } })
}
