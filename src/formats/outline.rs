//! Which format a document that does not parse was meant to be.

use super::doc::Doc;
use super::repair::indent_of;
use crate::finding::Component;
use crate::limits;
use crate::source::stray;
use crate::source::yaml::{self, Parser};

/// If the outermost keys of a broken document are those of a format that netvet reads: who would refuse it.
pub fn reader_of(document: &str, path: &str) -> Option<Option<Component>> {
    let (mut outline, mut margin) = (String::new(), None);
    for line in document.lines().take(limits::PARTS).filter(|line| line.len() < 200 && line.contains(':')) {
        let line = line.strip_prefix(*margin.get_or_insert(indent_of(line))).unwrap_or(line);
        let line = line.replace(stray::is_stray, " ");
        let Some((key, value)) = line.trim_start_matches('"').split_once(':') else { continue };
        let key = key.trim_end_matches('"');
        if key.starts_with(|c: char| c.is_ascii_alphabetic())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
        {
            let value = value.split_whitespace().next().unwrap_or("").trim_matches(['"', '\'', ',']);
            outline += &[key, ": '", &value.replace('\'', ""), "'\n"].concat();
        }
    }
    let (trees, _) = yaml::read_all(Parser::new(&outline, 0..outline.len(), true));
    let doc = Doc::new(trees.first()?.root(), path);
    doc.format().map(|_| match doc.group {
        _ if doc.kind.is_empty() || doc.version == "v1alpha1" && doc.group.is_empty() => None,
        "kubeadm.k8s.io" => Some(Component::Kubeadm),
        "kubelet.config.k8s.io" => Some(Component::Kubelet),
        "kubeproxy.config.k8s.io" => Some(Component::KubeProxy),
        "kind.x-k8s.io" => Some(Component::Kind),
        "" | "apps" | "batch" | "networking.k8s.io" | "networking.x-k8s.io" | "discovery.k8s.io" => {
            Some(Component::ApiServer)
        }
        _ => None,
    })
}
