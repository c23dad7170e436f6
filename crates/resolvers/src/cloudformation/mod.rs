//! CloudFormation, which is also what CDK writes: a deployment for each template and each of its parameter files.

mod intrinsics;

use crate::cloud_values::{derived, report_limit};
use crate::parameter_files;
use intrinsics::Evaluator;
use netvet_base::budget::Budget;
use netvet_base::finding::Component;
use netvet_base::limits::{self, Exceeded};
use netvet_base::source::{Cause, Field, Type, Value};
use netvet_deploy::cloud::{Mode, Resource};
use netvet_deploy::rules::RANGE_FUNCTION_FAILS;
use netvet_deploy::{Body, Deployment, Item, Repository, Resolution};
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub const TOOL: &str = "CloudFormation";

const TYPES: &[&str] = &[
    "AWS::EC2::Route",
    "AWS::EC2::Subnet",
    "AWS::EC2::VPC",
    "AWS::EC2::VPCCidrBlock",
    "AWS::EC2::VPCPeeringConnection",
    "AWS::EKS::Cluster",
    "AWS::EKS::Nodegroup",
    "Custom::AWSCDK-EKS-Cluster",
];

/// These are read only beside one of those.
const ATTENDANTS: [&str; 4] =
    ["AWS::EC2::RouteTable", "AWS::EC2::SecurityGroup", "AWS::EC2::SecurityGroupIngress", "AWS::EKS::Addon"];

type Arguments<'t> = HashMap<String, Value<'t>>;

/// The templates that declare something that bears on addresses, by file.
pub fn templates<'t>(repository: &Repository<'t>) -> BTreeMap<usize, Field<'t>> {
    let template = |file| {
        let root = repository.documents(file).first()?.value.as_written()?;
        let is_wanted = |(_, resource): &(&str, Field<'_>)| TYPES.contains(&resource.key("Type").str());
        root.key("Resources").entries().iter().any(is_wanted).then_some((file, root))
    };
    ["AWS::E", "Custom::AWSCDK-EKS"].iter().flat_map(|text| repository.mentioning(text)).filter_map(template).collect()
}

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let mut templates = templates(repository);
    templates.retain(|&file, _| !resolution.is_claimed(file));
    if templates.is_empty() {
        return Ok(());
    }
    let mut stacks = Vec::new();
    let mentions: BTreeSet<usize> = repository.mentioning("Parameter").into_iter().collect();
    for (file, arguments) in mentions.into_iter().filter_map(|file| Some((file, arguments_in(repository, file)?))) {
        let fits = |root: Field<'_>| arguments.keys().all(|name| root.key("Parameters").key(name).is_set());
        let fitting: Vec<usize> = templates.iter().filter(|(_, root)| fits(**root)).map(|(&file, _)| file).collect();
        if let Some(template) = parameter_files::template_of(repository, file, &fitting) {
            resolution.claim(file);
            stacks.push((template, Some(file), arguments));
        }
    }
    let given: BTreeSet<usize> = stacks.iter().map(|&(template, ..)| template).collect();
    stacks.extend(templates.keys().filter(|file| !given.contains(file)).map(|&file| (file, None, Arguments::new())));

    let mut budget = Budget::new(limits::CLOUD_TEMPLATE_STEPS);
    for (file, parameters, arguments) in stacks {
        resolution.claim(file);
        let (template, share) = (templates[&file], budget.share(limits::CLOUD_TEMPLATE_STEPS_A_ROOT));
        let mut evaluator = Evaluator { template, arguments, failures: Vec::new(), budget: share, depth: 0 };
        let scope = format!("{}:{}", repository.path(file), parameters.map_or("", |file| repository.path(file)));
        let declared = template.key("Resources").entries().into_iter();
        let items = declared.filter_map(|(name, body)| item(&mut evaluator, name, body, &scope));
        let items = repository.attempt(file, || Ok(items.collect()))?;
        budget.spend(evaluator.budget.spent().min(limits::CLOUD_TEMPLATE_STEPS_A_ROOT));
        if evaluator.budget.is_exhausted() {
            let place = template.key("Resources").place();
            report_limit(&mut resolution.findings, &place, "this template takes too many steps or levels to work out");
            continue;
        }
        for (place, why) in evaluator.failures {
            resolution.findings.add(&RANGE_FUNCTION_FAILS, &place, why).rejected_by(Some(Component::Aws));
        }
        let target = parameters.and_then(|file| parameter_files::environment(repository, file));
        resolution.deployments.push(Deployment { target, ..Deployment::new(TOOL, file, items) });
    }
    Ok(())
}

/// A parameter file, as the AWS CLI or CodePipeline takes it.
fn arguments_in<'t>(repository: &Repository<'t>, file: usize) -> Option<Arguments<'t>> {
    let root = &repository.documents(file).first()?.value;
    let listed = |entry: Value<'t>| {
        let (name, value) = (entry.key("ParameterKey"), entry.key("ParameterValue"));
        let kept = || derived(Cause::RunTime, &name.place());
        name.is_set().then(|| (name.str().into(), if value.is_set() { value } else { kept() }))
    };
    let list = if root.type_of() == Type::List { root.clone() } else { root.key("Parameters") };
    let arguments: Option<Arguments<'t>> = match list.type_of() {
        Type::List => list.items().into_iter().map(listed).collect(),
        _ => list
            .entries()
            .into_iter()
            .map(|(name, value)| (value.type_of() != Type::Map).then(|| (name.to_string(), value)))
            .collect(),
    };
    arguments.filter(|arguments| !arguments.is_empty())
}

fn item<'t>(evaluator: &mut Evaluator<'t>, name: &str, body: Field<'t>, scope: &str) -> Option<Item<'t>> {
    let type_name = Some(body.key("Type").str()).filter(|name| TYPES.contains(name) || ATTENDANTS.contains(name))?;
    let condition = body.key("Condition");
    let exists = if condition.is_set() { evaluator.condition(condition.str()).ok() } else { Some(true) };
    if exists == Some(false) {
        return None;
    }
    // A template's own lines, such as Jinja's, may choose among its resources.
    let is_uncertain = exists.is_none() || body.is_in_partial();
    let failures = evaluator.failures.len();
    let properties = evaluator.evaluate(body.key("Properties"));
    if is_uncertain {
        evaluator.failures.truncate(failures);
    }
    Some(Item::new(Body::Resource(Resource {
        mode: Mode::Managed,
        type_name: type_name.into(),
        address: name.into(),
        scope: scope.into(),
        properties: if properties.is_set() { properties } else { Value::map::<&str>(body.place(), []) },
        is_uncertain,
        place: body.place(),
    })))
}
