//! Input that was never read, or never compared, raises nothing too. So each of these also shows why it is quiet.

use crate::support::{Vetted, list, run, text, vet_with};
use serde_json::Value;
use std::collections::BTreeSet;

impl Vetted {
    /// Every file is in the one cluster, with no document skipped and no value unknown.
    #[track_caller]
    pub fn assert_quiet(&self) {
        self.assert_alarms(&[]).assert_all_read();
        let clusters = self.clusters();
        let [members] = &clusters[..] else { panic!("there is not one cluster: {clusters:?}") };
        let joined: BTreeSet<&str> =
            members.iter().flat_map(|member| [text(&member["file"]), text(&member["deployedBy"])]).collect();
        for file in list(&self.args["files"]) {
            assert!(joined.contains(text(&file["name"])), "{} is not among {joined:?}", file["name"]);
        }
    }

    /// The documents were read whole, and have no addressing to make a cluster of.
    #[track_caller]
    pub fn assert_quiet_alone(&self) {
        self.assert_alarms(&[]).assert_all_read();
        assert_eq!(list(&self.report["clusters"]), [Value::Null; 0]);
    }

    /// The clusters have just these files. Input with no name is `""`.
    #[track_caller]
    pub fn assert_quiet_as(&self, expected: &[&[&str]]) {
        let clusters = self.assert_alarms(&[]).clusters();
        let files: Vec<Vec<&str>> =
            clusters.iter().map(|members| members.iter().map(|member| text(&member["file"])).collect()).collect();
        assert_eq!(files, expected);
    }

    /// The report admits to a value that it could not check.
    #[track_caller]
    pub fn assert_quiet_for_an_unknown(&self) {
        let findings = self.assert_alarms(&[]).findings();
        assert!(findings.iter().any(|finding| finding["rule"] == "unchecked-value"), "{:#}", self.report);
    }

    /// The report admits that the one cluster lacks this fact.
    #[track_caller]
    pub fn assert_quiet_for_lack_of(&self, fact: &str) {
        let clusters = list(&self.assert_alarms(&[]).report["clusters"]);
        let lacks_it = |cluster: &Value| list(&cluster["lacks"]).iter().any(|lack| lack["fact"] == fact);
        assert!(matches!(clusters, [cluster] if lacks_it(cluster)), "{}: {:#}", self.args, self.report);
    }

    /// It raises `alarm` alone once `healthy` is replaced by `faulty` throughout.
    #[track_caller]
    pub fn assert_quiet_until(&self, healthy: &str, faulty: &str, alarm: &str) {
        let mut args = self.assert_alarms(&[]).args.clone();
        let edit = |file: &mut Value| file["input"] = text(&file["input"]).replace(healthy, faulty).into();
        match args.get_mut("files").and_then(Value::as_array_mut) {
            Some(files) => files.iter_mut().for_each(edit),
            None => edit(&mut args),
        }
        vet_with(args).assert_alarms(&[alarm]);
    }

    #[track_caller]
    fn assert_all_read(&self) {
        let summary = &self.report["summary"];
        assert!(summary["checked"] != 0 && summary["skipped"] == 0 && summary["unchecked"] == 0, "{:#}", self.report);
    }

    /// Each cluster's files, as `describe` lists them.
    fn clusters(&self) -> Vec<Vec<Value>> {
        let described = run("describe", self.args.clone());
        list(&described["clusters"]).iter().map(|cluster| list(&cluster["files"]).to_vec()).collect()
    }
}
