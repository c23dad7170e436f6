//! What an EKS node takes of its subnet, which its instance type and the VPC CNI's settings decide.

use super::instance_types;
use crate::formats::clouds::prelude::*;

pub static KINDS: &[Kind] = &[
    Kind("aws_eks_addon", |addon, cx| read_addon(addon.get("addon_name").str(), addon.get("configuration_values"), cx)),
    Kind("AWS::EKS::Addon", |addon, cx| read_addon(addon.get("AddonName").str(), addon.get("ConfigurationValues"), cx)),
];

/// It moves pods to another subnet.
pub const ENI_CONFIG: Format = Format {
    recognises: |doc| doc.is("crd.k8s.amazonaws.com", "ENIConfig"),
    read: |doc, cx| cx.plan.set(doc.root, &[Setting::Stock(Stock::Unknown)]),
};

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
    if name == "vpc-cni" {
        state_stock(values, |key| value_after(values.str(), key), cx);
    }
}

/// The values of the CNI's own chart.
pub fn read_cni_values(values: Field<'_>, cx: &mut Reader<'_>) {
    let variables = values.get("env");
    state_stock(variables, |key| variables.key(key).text().map(Text::as_str), cx);
}

fn state_stock<'t>(settings: Field<'_>, variable: impl Fn(&str) -> Option<&'t str>, cx: &mut Reader<'_>) {
    let is_on = |key| variable(key) == Some("true");
    let stock = if settings.is_templated() || is_on("AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG") {
        Stock::Unknown
    } else if is_on("ENABLE_PREFIX_DELEGATION") {
        Stock::Prefixes
    } else if variable("WARM_IP_TARGET").or(variable("MINIMUM_IP_TARGET")).is_some() {
        Stock::Addresses
    } else {
        return;
    };
    cx.plan.set(settings, &[Setting::Stock(stock)]);
}
