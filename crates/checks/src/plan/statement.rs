//! What one document says, and which documents come together.

use super::Fact;

/// What a document is to its cluster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Part {
    #[default]
    Member,
    /// A Node or Service: beside a Cluster API `Cluster`, it is as likely the management cluster's.
    Resident,
    /// Part of a workload cluster, and never of the cluster that stores it.
    OfWorkload,
    /// A control plane's static pod, which goes with the others of its folder.
    StaticPod,
    /// A patch that nothing in sight applies: it means nothing without its base.
    Alone,
    /// A cloud network or the like. It joins those of its bundle's clusters that it bears on, another only for its nodes.
    Infrastructure,
    Declares,
    /// One machine's file. Those that name one endpoint are one cluster.
    DeclaresPerNode,
    /// A cluster that another cluster makes.
    DeclaresWorkload,
}

/// A name by which one document can mean another's cluster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Handle {
    /// An object, as `Kind/namespace/name`.
    Object(String),
    /// A host that the cluster is reached at, or the name that it goes by, among one installer's clusters.
    Name { installer: &'static str, name: String },
    /// Any cluster of this installer in the same file.
    Beside { installer: &'static str },
}

impl Handle {
    pub fn object(kind: &str, namespace: &str, name: &str) -> Handle {
        Handle::Object([kind, namespace, name].join("/"))
    }
}

#[derive(Default)]
pub struct Statement {
    /// Its position among all statements.
    pub index: usize,
    pub file: usize,
    pub part: Part,
    /// The cluster's name, if it declares one.
    pub name: String,
    /// The cluster that it declares is made to be thrown away, as kind's is.
    pub is_throwaway: bool,
    /// It is a cloud's machine, whose name says that it is for Kubernetes.
    pub is_called_a_node: bool,
    /// It is read from the names of an unknown module's arguments.
    pub is_guessed: bool,
    /// It is a copy of another deployment's, whose state this one reads.
    pub is_borrowed: bool,
    /// How other documents can name its cluster.
    pub answers_to: Vec<Handle>,
    /// How it names its cluster.
    pub refers_to: Vec<Handle>,
    /// It says outright which cluster it is for, so it joins no workload cluster of another name.
    pub is_labelled: bool,
    /// For a document that a tool deploys: the file and document of each layer. Other clusters may use them too.
    pub layers: Vec<(usize, usize)>,
    pub facts: Vec<Fact>,
}

impl Statement {
    pub fn declares(&self) -> bool {
        matches!(self.part, Part::Declares | Part::DeclaresPerNode | Part::DeclaresWorkload)
    }
}

/// Statements that come together: those of one deployment, or of a file that no tool deploys.
/// A statement may be in any number of bundles, as a base is in each of its overlays.
pub struct Bundle {
    pub statements: Vec<usize>,
    /// The file itself, or the one that defines the deployment.
    pub file: usize,
    pub tool: Option<&'static str>,
    /// What the tool calls the cluster or the environment that it is for.
    pub target: Option<String>,
    /// The repository's tools pass it by, as they do a disabled add-on.
    pub is_unused: bool,
    /// The tool only renders it, so it is like one file.
    pub is_rendered: bool,
}

impl Bundle {
    pub fn of_file(file: usize, statements: Vec<usize>) -> Bundle {
        Bundle { statements, file, tool: None, target: None, is_unused: false, is_rendered: false }
    }

    /// Whether a tool applies it to a cluster, which any workload cluster in it is not.
    pub fn is_applied(&self) -> bool {
        self.tool.is_some() && !self.is_rendered
    }
}
