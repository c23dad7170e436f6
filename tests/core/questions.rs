//! Who holds an address, which is free, and the site's own plan.

use crate::support::*;
use serde_json::{Value, json};

fn site() -> String {
    stream(&[
        &cluster("east", "10.1.0.0/16", "10.3.0.0/16"),
        &metallb("lan", "192.168.1.254-192.168.2.3"),
        &service("wiki", "type: LoadBalancer, loadBalancerIP: 192.168.1.255"),
        &node("n1", "192.168.1.1"),
    ])
}

fn free(wish: Value) -> Vec<String> {
    let mut args = json!({ "input": site(), "options": { "reserved": ["10.0.0.0/16"] } });
    args.as_object_mut().unwrap().extend(wish.as_object().unwrap().clone());
    list(&run("free", args)["free"]).iter().map(|one| text(one).into()).collect()
}

#[test]
fn the_inventory_is_in_the_order_of_addresses_and_find_keeps_what_meets_one() {
    let found = |find: Value| -> Vec<String> {
        let result = run("inventory", json!({ "input": site(), "find": find }));
        list(&result["entries"]).iter().map(|entry| ["kind", "holder"].map(|key| text(&entry[key])).join(" ")).collect()
    };
    assert_eq!(found(Value::Null), ["pods ", "services ", "node n1", "load-balancer-pool lan", "load-balancer wiki"]);
    assert_eq!(found(json!("192.168.1.255")), ["load-balancer-pool lan", "load-balancer wiki"]);
    assert_eq!(found(json!("172.16.0.0/12")), [""; 0]);
    assert_eq!(error_code("inventory", json!({ "input": "", "find": "wiki" })), "bad-arguments");
}

#[test]
fn free_addresses_and_blocks_avoid_all_that_is_held() {
    assert_eq!(free(json!({ "within": "lan", "count": 2 })), ["192.168.1.254", "192.168.2.0"]);
    assert_eq!(free(json!({ "within": "east/lan", "count": 9 })).len(), 5);
    assert_eq!(free(json!({ "within": "192.168.1.0/30", "count": 9 })), ["192.168.1.2"]);
    assert_eq!(free(json!({ "within": "10.0.0.0/8", "size": 16, "count": 2 })), ["10.2.0.0/16", "10.4.0.0/16"]);
    assert_eq!(free(json!({ "within": "10.1.8.0/24" })), [""; 0]);
    assert_eq!(free(json!({ "within": "fd00::/8", "size": 64 })), ["fd00::/64"]);
}

fn reserving(table: &str) -> Value {
    reply("inventory", json!({ "input": "", "options": { "reserved": table } }))
}

#[test]
fn a_table_gives_the_same_networks_however_it_is_saved() {
    for table in [
        "Prefix,Status,Description\r\n10.0.0.0/8,Container,All\r\n10.1.0.0/23,Active,\"Lab, east\"\r\n",
        "\u{feff}Our networks\n\nNAME;Gateway;Subnet\nLab, east;10.1.0.1;10.1.0.0/23\n;;\n",
        "sep=|\nPräfix|Name\n10.1.0.0/23|Lab, east\n",
        "name\tnetwork\tnetmask\nLab, east\t10.1.0.0\t255.255.254.0\n",
        "Start address,End address,Description\n10.1.0.0/16,10.1.1.255/16,\"Lab, east\"\n",
    ] {
        let expected = json!([{ "value": "10.1.0.0/23", "kind": "reserved", "holder": "Lab, east" }]);
        assert_eq!(reserving(table)["result"]["entries"], expected, "{table}");
    }
}

#[test]
fn an_ambiguous_or_damaged_table_names_the_cause() {
    for (table, cause) in [
        ("inside,outside\n10.1.0.0/24,10.2.0.0/24\n", "several columns hold addresses (inside, outside)"),
        ("prefix,name\n10.1.0.0/24,a\n10.2.0/24,b\n", "line 3"),
    ] {
        assert!(text(&reserving(table)["error"]["message"]).contains(cause), "{}", reserving(table));
    }
}

#[test]
fn a_created_network_avoids_the_reserved_ones_but_for_its_own_parts() {
    let vpc = "resource \"aws_vpc\" \"a\" { cidr_block = \"10.20.0.0/16\" }\n\
        resource \"aws_subnet\" \"a\" {\n  vpc_id = aws_vpc.a.id\n  cidr_block = \"10.20.1.0/24\"\n}\n";
    let with =
        |reserved: Value| vet_with(json!({ "name": "main.tf", "input": vpc, "options": { "reserved": reserved } }));
    with(json!(["10.20.0.0/16", "10.20.1.0/24"])).assert_alarms(&[]);
    with(json!(["10.20.0.0/16", "10.20.2.0/24"])).assert_alarms(&["error reserved-overlap: 10.20.0.0/16"]);
}

#[test]
fn allotments_hold_for_each_kind_of_range_and_at_admission() {
    let options = json!({ "within": { "pods": ["10.0.0.0/15"], "services": ["172.16.0.0/12", "fd00::/8"] } });
    vet_with(json!({ "input": cluster("a", "10.1.0.0/16", "10.3.0.0/16"), "options": options }))
        .assert_alarms(&["error outside-allotment: 10.3.0.0/16"]);
    let allowed = |pods: &str| {
        let spec = json!({ "clusterNetwork": { "pods": { "cidrBlocks": [pods] } } });
        let object = json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "metadata": { "name": "a" }, "spec": spec });
        let request = json!({ "uid": "1", "operation": "CREATE", "object": object });
        run("admit", json!({ "request": request, "options": options }))["allowed"] == true
    };
    assert_eq!([allowed("10.1.0.0/16"), allowed("10.2.0.0/16")], [true, false]);
}
