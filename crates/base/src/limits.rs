//! What netvet refuses to attempt. `docs/limits.md` states these figures for users.

/// Bytes of text in one request.
pub const INPUT_BYTES: usize = 512 << 20;
/// Enough of a file to tell what it is.
pub const START_BYTES: usize = 16 << 10;
/// JSON with no object and no range that the command holds, the smallest files first.
pub const HELD_DATA_BYTES: usize = 16 << 20;
/// Text that other threads parse before it is asked for, and so is held as trees: in all, and of one file.
pub const PARSED_AHEAD_BYTES: usize = 16 << 20;
pub const PARSED_AHEAD_BYTES_A_FILE: usize = 256 << 10;
/// Collections inside one another. The reader recurses, and WebAssembly's stack is 1 MB.
pub const NESTING: usize = 200;
/// Values held at once: those of one document, or of one item of a list.
pub const VALUES: usize = 2_000_000;
/// Values in the JSON of a request, where all parsed objects are held at once.
pub const REQUEST_VALUES: usize = 8_000_000;
/// Values that the aliases of one file may stand for.
pub const ALIAS_VALUES: usize = 1_000_000;
/// Documents inside documents, as a ConfigMap holds them.
pub const EMBEDDING: usize = 4;
/// Objects in one request.
pub const OBJECTS: usize = 1_000_000;
/// Addresses, ranges and other facts in one request.
pub const FACTS: usize = 1_000_000;
/// Parts of one comma-separated value, or words of one command line.
pub const PARTS: usize = 10_000;
/// Documents that are linked anew, to try files with each cluster that they may be for. Past it, a tie stays a tie.
pub const TRIED_STATEMENTS: usize = 100_000;
/// Keys of a broken document that are looked at to tell its kind.
pub const OUTLINED_KEYS: usize = 10_000;
/// Hosts of one inventory, once ranges such as `node[1:3]` are expanded.
pub const HOSTS: usize = 20_000;
/// Groups of one inventory.
pub const GROUPS: usize = 1_000;
/// Variables looked up to fill in one line, and the length of the result. Past either, it is unknown.
pub const TEMPLATE_STEPS: usize = 64;
pub const TEMPLATE_BYTES: usize = 4096;
/// Statements, quotes and expansions of a script inside one another, and the files that a Makefile includes.
pub const SCRIPT_NESTING: usize = 40;
/// The same while it is followed, through functions and other files.
pub const SCRIPT_DEPTH: usize = 100;
/// Work on one script, or on the playbooks of one inventory: about one for each statement, word or 32 bytes.
pub const SCRIPT_STEPS: usize = 1_000_000;
/// Ways in which a script's branches set up k3s or RKE2 on one machine. Past it, the settings are unknown.
pub const SCRIPT_SETUPS: usize = 16;
/// Turns of a script's loop of unknown length that are tried, to learn what it changes. Past it, all is unknown.
pub const LOOP_REHEARSALS: usize = 8;
/// Text that a script or a template fills in, and text that is matched with a pattern. Longer text is unknown.
pub const FILLED_BYTES: usize = 1 << 20;
pub const PATTERN_BYTES: usize = 256;
/// Levels of a value that a template writes as YAML or JSON. A deeper one is unknown.
pub const WRITTEN_DEPTH: usize = 100;
/// Words of a text that is searched for pasted command lines.
pub const PASTED_WORDS: usize = 100_000;
/// Hosts of one play that its tasks are always followed for. Further ones are while half of the steps are left.
pub const PLAYED_HOSTS: usize = 32;
pub const STEPS_A_PLAYED_HOST: usize = 200;
/// Tokens of one Jinja expression, and brackets or blocks inside one another. Past either, it is unknown.
pub const JINJA_TOKENS: usize = 400;
pub const JINJA_NESTING: usize = 24;
/// Work on one Jinja value or template, and expressions, blocks and variables inside one another. The same.
pub const JINJA_STEPS: usize = 50_000;
pub const JINJA_DEPTH: usize = 80;
/// What each host adds to the work allowed on the Jinja of a Kubespray inventory.
pub const JINJA_STEPS_A_HOST: usize = 1_000;
/// A larger file is a dump, in which resolvers do not look for their tools' objects.
pub const SEARCHED_BYTES: usize = 4 << 20;
/// Kustomizations inside one another, and the documents that one gathers.
pub const KUSTOMIZE_DEPTH: usize = 100;
pub const KUSTOMIZE_DOCUMENTS: usize = 50_000;
/// Kustomizations and components applied for one build, and for all of one tool's, with the documents that they pass on.
pub const KUSTOMIZE_LAYERS_A_BUILD: usize = 50_000;
pub const KUSTOMIZE_LAYERS: usize = 1_000_000;
pub const KUSTOMIZE_WORK: usize = 10_000_000;
/// Flux Kustomizations or Argo CD Applications that one root leads to in one cluster, and in all.
pub const GITOPS_OBJECTS_A_CLUSTER: usize = 10_000;
pub const GITOPS_OBJECTS: usize = 250_000;
/// Sets of parameters that the generators of one ApplicationSet make, at every level.
pub const GENERATED_PARAMETERS: usize = 600_000;
/// A local chart's subcharts, at any depth.
pub const SUBCHARTS: usize = 200;
/// That one helmfile leads to, in one environment.
pub const HELMFILES: usize = 2_000;
/// Blocks and calls inside one another in a Go template, and the bytes that it handles. Past either, it is unknown.
pub const GO_TEMPLATE_DEPTH: usize = 100;
pub const GO_TEMPLATE_WORK: usize = 2_000_000;
/// Size of a value that a JSON patch or a replacement copies. A larger one is unknown.
pub const COPIED_BYTES: usize = 100_000;
/// Steps of Terraform's evaluation in one request, and for one root module in one environment. An expression is one.
pub const TERRAFORM_STEPS: usize = 10_000_000;
pub const TERRAFORM_STEPS_A_ROOT: usize = 1_000_000;
/// What each instance of a module that a root repeats adds to the root's, since a fleet has one for each cluster.
pub const TERRAFORM_STEPS_A_CALL: usize = 2_000;
pub const TERRAFORM_STEPS_A_RELEASE: usize = 250_000;
pub const TERRAFORM_STEPS_AN_INSTANCE: usize = 20;
/// Parts and bytes of a value that cost a step to go through.
pub const TERRAFORM_SIZE_A_STEP: usize = 16;
/// The ways in which one command's paths can be read. Past this its files go with the roots that declare their variables.
pub const TERRAFORM_RUNS_A_COMMAND: usize = 10_000;
/// Instances of one block.
pub const TERRAFORM_INSTANCES: usize = 10_000;
/// Expressions and references inside one another, and modules that call one another.
pub const TERRAFORM_DEPTH: usize = 200;
pub const TERRAFORM_MODULE_DEPTH: usize = 32;
/// Parts and bytes of one value, and its levels.
pub const TERRAFORM_VALUE_SIZE: usize = 1_000_000;
pub const TERRAFORM_VALUE_DEPTH: usize = 100;
/// The text that a regular expression searches, and its compiled size.
pub const TERRAFORM_SEARCHED_BYTES: usize = 1_000;
pub const TERRAFORM_PATTERN_BYTES: usize = 20_000;
/// Steps of the evaluation of Bicep, ARM's JSON or CloudFormation, in one request and for one template with one set of
/// parameters. An expression is one, and so is each part of its value.
pub const CLOUD_TEMPLATE_STEPS: usize = 20_000_000;
pub const CLOUD_TEMPLATE_STEPS_A_ROOT: usize = 2_000_000;
pub const CLOUD_TEMPLATE_BYTES_A_STEP: usize = 16;
/// Levels of such a template's text and of its values, and expressions, symbols and modules inside one another.
pub const CLOUD_TEMPLATE_NESTING: usize = 64;
pub const CLOUD_TEMPLATE_DEPTH: usize = 150;
/// The text that it joins or splits, the items of `range` or a merged object, and those of `union`. More is unknown.
pub const CLOUD_TEMPLATE_STRING_BYTES: usize = 4096;
pub const CLOUD_TEMPLATE_LOOP_ITEMS: usize = 800;
pub const CLOUD_TEMPLATE_UNION_ITEMS: usize = 100;
/// As much of a key as a finding's path shows.
pub const CLOUD_TEMPLATE_KEY_CHARACTERS: usize = 100;
/// Crossplane's resources of one deployment that a selector is tried on. With more, what it selects is unknown.
pub const SELECTED_RESOURCES: usize = 1_000;
/// Keys of one HCL file that repeat within their object. Each costs a parse.
pub const HCL_REPEATED_KEYS: usize = 50;
/// Moves that are worked out for one report. Further findings say that they have none.
pub const MOVES: usize = 256;
/// The same for the free addresses that findings offer.
pub const OFFERED_ADDRESSES: usize = 100;
/// Times that `fix` reads the input again. One fix can uncover the next, and a cluster gets one move a round.
pub const FIX_ROUNDS: usize = 256;
/// A larger document's tabs and stray characters get no fix.
pub const MENDED_BYTES: usize = 4 << 20;
/// Text that is parsed to prove how wide a document's tabs are. Past it, the fix is unsafe.
pub const TAB_TRIAL_BYTES: usize = 4 << 20;
/// Patches applied to talhelper's machines in one request, each counted once for each machine.
pub const TALOS_PATCH_BYTES: usize = 256 << 20;
/// Reserved networks that one finding names; the rest are only counted.
pub const NAMED_NETWORKS: usize = 100;
/// Clusters that a mesh or the settings may link, and the pairs that anything does link. Each of those is compared.
pub const LINKED_CLUSTERS: usize = 10_000;
pub const LINKED_PAIRS: usize = 500_000;
/// Free addresses or blocks that one request asks for.
pub const FREE_ADDRESSES: usize = 65_536;
/// Files that are left out for passing a limit. Each has the others read again.
pub const FILES_LEFT_OUT: usize = 16;
/// Findings that a report lists; the rest are only counted.
pub const LISTED_FINDINGS: usize = 10_000;
/// Findings that are counted.
pub const FINDINGS: usize = 200_000;
pub const TOO_MANY_FINDINGS: &str = "the input has more than 200,000 findings";

/// A limit that the input passed, in words.
#[derive(Debug)]
pub struct Exceeded(pub String);

impl Exceeded {
    /// Names the file, unless it has no name or is named already.
    pub fn in_file(self, path: &str) -> Exceeded {
        if path.is_empty() || self.of_file(path).is_some() { self } else { Exceeded(format!("{path}: {}", self.0)) }
    }

    /// The limit, if this is the file that is named for passing it.
    pub fn of_file(&self, path: &str) -> Option<&str> {
        self.0.strip_prefix(path)?.strip_prefix(": ")
    }
}
