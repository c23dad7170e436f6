//! What an EKS node takes of its subnet, which its instance type and the VPC CNI's settings decide.

use super::instance_types;
use crate::formats::clouds::prelude::*;

pub static KINDS: &[Kind] = &[
    Kind("aws_eks_addon", |addon, cx| read_addon(addon.get("addon_name").str(), addon.get("configuration_values"), cx)),
    Kind("AWS::EKS::Addon", |addon, cx| read_addon(addon.get("AddonName").str(), addon.get("ConfigurationValues"), cx)),
];

/// Those of the smallest type, if all are known.
pub fn interfaces(types: &[Text<'_>]) -> Option<Interfaces> {
    types.iter().map(|name| instance_types::interfaces(name)).min()?
}

/// Only a managed group's pods are held below what its interfaces allow.
pub fn unmanaged(interfaces: Option<Interfaces>) -> Option<Interfaces> {
    interfaces.map(|interfaces| Interfaces { most_pods: i64::MAX, ..interfaces })
}

/// The word that follows a key, in JSON, YAML or flags.
fn value_after<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    let rest = text.split_once(key)?.1.trim_start_matches(['"', '\'', ':', '=', ' ']);
    rest.split(|c: char| !c.is_ascii_alphanumeric()).next()
}

/// The limit that a node's start-up settings give its kubelet.
pub fn max_pods_in(settings: &[Field<'_>]) -> Own<i64> {
    let limit = |text: &Field<'_>| {
        ["maxPods", "--max-pods"].iter().find_map(|key| value_after(text.str(), key).map(str::parse::<u32>))
    };
    match settings.iter().find_map(limit) {
        Some(Ok(pods)) => Own::Known(pods.into()),
        None if !settings.iter().any(|text| text.is_templated()) => Own::Inherited,
        _ => Own::Unknown,
    }
}

/// `values` are a text of JSON or YAML.
pub fn read_addon(name: &str, values: Field<'_>, cx: &mut Reader<'_>) {
    let is_on = |key| value_after(values.str(), key) == Some("true");
    let stock = match name {
        "vpc-cni" if values.is_templated() || is_on("CUSTOM_NETWORK_CFG") => Stock::Unknown,
        "vpc-cni" if is_on("ENABLE_PREFIX_DELEGATION") => Stock::Prefixes,
        "vpc-cni" if values.str().contains("_IP_TARGET") => Stock::Addresses,
        _ => return,
    };
    cx.plan.set(values, &[Setting::Stock(stock)]);
}
