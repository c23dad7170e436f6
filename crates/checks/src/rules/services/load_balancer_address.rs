use crate::rules::prelude::*;
use crate::rules::shared::machines::{Machines, is_whole_lan};
use netvet_base::net::{Interval, IntervalIndex};
use netvet_base::order::Order;
use std::collections::{HashMap, HashSet};

pub static LOAD_BALANCER_ADDRESS: Rule = Rule {
    id: "load-balancer-address",
    severity: Severity::Error,
    summary: "A Service asks for a load-balancer address that it cannot have.",
    explanation: "The address is in no pool, or not in the pool that is named; a machine has it; or another Service \
        takes it, with no common sharing key or on the same port. Services, Gateways and any chart's values are \
        read, and in a live Service the address that it was given. It is a warning where another pool may be out of \
        sight, where a cloud may share the address between ports, and at admission.",
    example: Example::Text {
        bad: "\
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: lan
spec:
  addresses: [192.168.10.20-192.168.10.29]
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  type: LoadBalancer
  loadBalancerIP: 192.168.10.30
",
        repair: ("10.30", "10.25"),
    },
};

/// A Service with one of its addresses.
type Claim<'p> = (&'p LoadBalancer, &'p Located);

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.load_balancers.is_empty() {
        return;
    }
    let providers: HashSet<Option<Component>> = plan.load_balancers.iter().map(|service| service.provider).collect();
    let pools: HashMap<_, _> = providers.into_iter().map(|provider| (provider, Pools::of(plan, provider))).collect();
    let machines = Machines::of(plan);
    let gateways: HashMap<_, _> = plan.lan.gateways.iter().map(|at| (at.value, &at.place)).collect();
    let mut granted: Vec<Claim<'_>> = Vec::new();
    for &service in &plan.load_balancers {
        let pools = &pools[&service.provider];
        if !has_its_pool(service, pools, findings) {
            // Naming the right pool would not mend an address that is in none.
            for address in service.pinned.iter().filter(|address| pools.holding(address).is_none()) {
                is_on_offer((service, address), pools, &machines, findings);
            }
            continue;
        }
        let is_news = |at: &&Located| !is_pinned(service, at);
        for address in service.pinned.iter().chain(service.assigned.iter().filter(is_news)) {
            if !is_on_offer((service, address), pools, &machines, findings) {
                continue;
            }
            if let Some(gateway) = gateways.get(&address.value).filter(|_| pools.holding(address).is_some()) {
                let message = format!("the Service's address {} is also the nodes' gateway", address.value);
                report(&address.place, message, false, findings).related(gateway, "the gateway");
            }
            // With no pool and no provider in sight, it may be a cloud's or k3s's, which use nodes' addresses.
            let pool = pools.holding(address);
            if pool.is_some() || service.provider.is_some() {
                not_a_machines(address, pool, &machines, findings);
                granted.push((service, address));
            } else if is_pinned(service, address) && machines.within(Interval::single(address.value)).is_none() {
                granted.push((service, address));
            }
        }
    }
    granted.order_by_key(|(_, address)| address.value);
    for claims in granted.chunk_by(|a, b| a.1.value == b.1.value) {
        taken_twice(claims, &pools, findings);
    }
    pinned_by_one_variable(plan, findings);
}

fn is_pinned(service: &LoadBalancer, address: &Located) -> bool {
    service.pinned.iter().any(|pinned| pinned.value == address.value)
}

fn report<'f>(place: &Place, message: String, is_certain: bool, findings: &'f mut Findings) -> &'f mut Draft {
    let finding = findings.add(&LOAD_BALANCER_ADDRESS, place, message);
    if is_certain { finding.fails_as_written() } else { finding.severity(Severity::Warning) }
}

/// The pools that one provider's Services draw on.
struct Pools<'p> {
    all: Vec<&'p LoadBalancerPool>,
    index: IntervalIndex,
    /// `None` if some pool's is not known.
    names: Option<HashSet<&'p str>>,
    /// There is no other, and an address must be in one.
    are_binding: bool,
    /// Nothing that is out of sight could add one.
    are_certain: bool,
}

impl<'p> Pools<'p> {
    fn of(plan: &Plan<'p>, provider: Option<Component>) -> Pools<'p> {
        let serves = |pool: &&LoadBalancerPool| provider.is_none_or(|provider| pool.owner == provider);
        let all: Vec<_> = plan.load_balancer_pools.iter().copied().filter(serves).collect();
        let takes_any = all.iter().any(|pool| grants_any_address(pool.owner))
            || (provider.is_none() && plan.profile.announces_any_address.is(true));
        let index = IntervalIndex::new(all.iter().map(|pool| pool.interval).collect());
        let are_all = !plan.profile.is_unknown(Unknown::LoadBalancerPools)
            && (!plan.profile.is_unknown(Unknown::Documents) || hold_most_pins(plan, &index));
        Pools {
            index,
            names: all.iter().map(|pool| pool.name.as_deref()).collect(),
            are_binding: !all.is_empty() && !takes_any && are_all,
            are_certain: !plan.profile.is_unknown(Unknown::Documents),
            all,
        }
    }

    fn holding(&self, address: &Located) -> Option<&'p LoadBalancerPool> {
        self.index.holding(address.value).map(|at| self.all[at])
    }

    /// Values that no release is known for may be a layer that another overrides.
    fn are_certain_for(&self, service: &LoadBalancer) -> bool {
        self.are_certain && !service.name.is_empty()
    }

    fn point_at(&self, finding: &mut Draft) {
        also(finding, self.all.iter().map(|pool| &pool.place), "a pool");
    }
}

/// Nearly every repository deploys something from a URL. Pools that serve most of its Services are taken for all.
fn hold_most_pins(plan: &Plan<'_>, pools: &IntervalIndex) -> bool {
    let pinned: HashSet<_> =
        plan.load_balancers.iter().flat_map(|service| &service.pinned).map(|at| at.value).collect();
    2 * pinned.iter().filter(|&&address| pools.holding(address).is_some()).count() > pinned.len()
}

fn has_its_pool(service: &LoadBalancer, pools: &Pools<'_>, findings: &mut Findings) -> bool {
    let Some(((name, place), names)) = service.pool.as_ref().zip(pools.names.as_ref()) else { return true };
    let is_missing = pools.are_binding && !names.contains(name.as_str());
    if is_missing {
        let message = format!("there is no load-balancer pool `{name}`, so the Service stays pending");
        pools.point_at(report(place, message, pools.are_certain_for(service), findings));
    }
    !is_missing
}

/// Reports an address that no pool would give this Service.
fn is_on_offer(
    (service, address): Claim<'_>,
    pools: &Pools<'_>,
    machines: &Machines<'_>,
    findings: &mut Findings,
) -> bool {
    let (value, is_pinned) = (address.value, is_pinned(service, address));
    let outcome = if is_pinned { "so the Service stays pending" } else { "so the Service will lose it" };
    let mut refuse = |why: String| {
        let is_certain = is_pinned && pools.are_certain_for(service);
        let finding = report(&address.place, format!("{value} {why}, {outcome}"), is_certain, findings);
        match pools.holding(address) {
            Some(pool) => {
                finding.related(&pool.place, "its pool");
            }
            None => pools.point_at(finding),
        }
    };
    match (pools.holding(address), &service.pool) {
        // k3s's own load balancer may have got there first.
        (None, _) if !is_pinned && machines.within(Interval::single(value)).is_some() => return true,
        (None, _) if pools.are_binding => refuse("is in no load-balancer pool".into()),
        (Some(pool), _) if pool.withholds(value) => refuse("is an address that its pool leaves out".into()),
        (Some(pool), Some((asked, _))) if pool.name.as_ref().is_some_and(|name| name != asked) => {
            refuse(format!("is not in the pool `{asked}` that is asked for"))
        }
        _ => return true,
    }
    false
}

fn not_a_machines(
    address: &Located,
    pool: Option<&LoadBalancerPool>,
    machines: &Machines<'_>,
    findings: &mut Findings,
) {
    // A pool that was set aside for Services is itself the fault.
    if pool.is_none_or(is_whole_lan)
        && let Some((held, noun)) = machines.within(Interval::single(address.value))
        // kube-vip can serve a Service at its own virtual IP.
        && (pool.is_some() || noun != "virtual IP")
    {
        let message = format!("the Service's address {} is also a {noun}", address.value);
        let finding = findings.add(&LOAD_BALANCER_ADDRESS, &address.place, message);
        finding.related(&held.place, &format!("the {noun}"));
        // A Service in front of the API server may be what makes the virtual IP.
        if pool.is_none() || noun == "virtual IP" {
            finding.severity(Severity::Warning);
        }
    }
}

/// Holds each claim on an address against the first.
fn taken_twice(claims: &[Claim<'_>], pools: &HashMap<Option<Component>, Pools<'_>>, findings: &mut Findings) {
    let mut certain = claims.iter().filter(|(service, _)| service.sharing != Sharing::Unknown);
    let Some(&(owner, taken)) = certain.next() else { return };
    for &(service, address) in
        certain.filter(|(service, at)| !may_be_one_service((owner, &taken.place), (service, &at.place)))
    {
        let provider = service.provider.or_else(|| Some(pools[&None].holding(address)?.owner));
        // A cloud's load balancers share an address between ports.
        let needs_no_key = provider.is_none_or(grants_any_address);
        let are_whole =
            [service, owner].iter().all(|one| one.written_as == WrittenAs::Service && !one.ports.is_empty());
        let common_port = service.ports.iter().find(|port| owner.ports.contains(port));
        let why = match common_port {
            _ if !needs_no_key && !may_share(&service.sharing, &owner.sharing) => {
                "they have no sharing key in common".into()
            }
            Some((number, protocol)) => format!("both use {protocol} port {number}"),
            None if provider.is_none() && !are_whole && service.sharing == Sharing::Nobody => {
                "nothing says that they share it".into()
            }
            None => continue,
        };
        let is_certain = provider.is_some() || common_port.is_some();
        let message = format!("{} and {} both take {}, and {why}", owner.name, service.name, address.value);
        report(&address.place, message, is_certain, findings).related(&taken.place, "also taken here");
    }
}

/// Whatever its value is, it is the same for both.
fn pinned_by_one_variable(plan: &Plan<'_>, findings: &mut Findings) {
    let mut first_users: HashMap<&str, (&LoadBalancer, &Place)> = HashMap::new();
    for &service in plan.load_balancers.iter().filter(|service| service.sharing == Sharing::Nobody) {
        let Some((variable, place)) = &service.pinned_by else { continue };
        let (owner, taken) = *first_users.entry(variable).or_insert((service, place));
        if !may_be_one_service((owner, taken), (service, place)) && taken.object.source() != place.object.source() {
            let (owner, name) = (&owner.name, &service.name);
            let message = format!("{owner} and {name} both take `{variable}`, and nothing says that they share it");
            report(place, message, false, findings).related(taken, "also taken here");
        }
    }
}

fn may_share(a: &Sharing, b: &Sharing) -> bool {
    match (a, b) {
        (Sharing::Nobody, _) | (_, Sharing::Nobody) => false,
        (Sharing::Key(a), Sharing::Key(b)) => a == b,
        _ => true,
    }
}

/// Charts and Gateway controllers name a Service after what it is made from.
fn may_be_one_service((a, a_pin): (&LoadBalancer, &Place), (b, b_pin): (&LoadBalancer, &Place)) -> bool {
    let is_one_value = a_pin.object.file == b_pin.object.file && a_pin.span == b_pin.span;
    let is_made_of = |made: &LoadBalancer, source: &LoadBalancer| match (made.written_as, source.written_as) {
        (_, WrittenAs::Service) => false,
        (WrittenAs::Service | WrittenAs::Gateway, WrittenAs::GatewayTemplate) => true,
        // A Gateway's own takes the place of its class's.
        (WrittenAs::GatewayTemplate, WrittenAs::GatewayTemplate) => true,
        (WrittenAs::Service, _) => is_one_value || made.name.contains(&source.name),
        _ => false,
    };
    let are_two_entries = a.written_as == WrittenAs::Entry
        && a.place.object.statement == b.place.object.statement
        && a.place.path() != b.place.path();
    let are_apart = a.namespace.as_ref().zip(b.namespace.as_ref()).is_some_and(|(a, b)| a != b) && !is_one_value;
    (a.name == b.name && !are_apart && !are_two_entries) || is_made_of(a, b) || is_made_of(b, a)
}
