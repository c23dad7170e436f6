use super::{Paths, Standing};
use crate::source::File;

/// The files, and one at the top, so that no folder holds them all.
fn files(paths: &[&str]) -> Vec<File> {
    paths.iter().chain(&["top.yaml"]).map(|&path| File { name: Some(path.into()), ..File::default() }).collect()
}

/// Of the first.
fn classify(paths: &[&str]) -> (Standing, Option<String>) {
    let files = files(paths);
    let paths = Paths::of(&files);
    let first = paths.classification(0);
    (first.standing(), first.environment.clone().map(|environment| environment.name))
}

#[test]
fn a_whole_name_sets_a_file_aside() {
    for (path, standing) in [
        ("examples/pool.yaml", Standing::Sample),
        ("sample-inventory/hosts", Standing::Sample),
        ("pool.sample.yaml", Standing::Sample),
        ("example-values.yaml", Standing::Sample),
        ("test/pool.yaml", Standing::TestData),
        ("cmd/testData2/pool.yaml", Standing::TestData),
        ("e2e_tests/pool.yaml", Standing::TestData),
        ("smoke/vendor/example.org/pool.yaml", Standing::Vendored),
        ("apps/_old/pool.yaml", Standing::Archived),
        ("pool.yaml.bak", Standing::Archived),
        ("docs/examples/pool.yaml", Standing::Docs),
    ] {
        assert_eq!(classify(&[path]), (standing, None), "{path}");
    }
}

#[test]
fn a_word_in_a_longer_name_says_nothing() {
    for name in ["vendor-portal", "docs-site", "example.com", "legacy-billing", "old-town", "sample-tracker"] {
        assert_eq!(classify(&[&format!("{name}/{name}.yaml")]), (Standing::Live, None), "{name}");
    }
    for name in ["speed-test", "dev-portal", "docs"] {
        assert_eq!(classify(&[&format!("apps/{name}/a.yaml"), "apps/prod/a.yaml"]), (Standing::Live, None), "{name}");
    }
}

#[test]
fn test_is_an_environment_beside_production_or_in_a_list_of_them() {
    let live = |name: &str| (Standing::Live, Some(name.to_string()));
    assert_eq!(classify(&["k8s/test/a.yaml", "k8s/Production/a.yaml"]), live("test"));
    assert_eq!(classify(&["k8s/test/a.yaml", "k8s/main/a.yaml", "b.yaml"]), live("test"));
    assert_eq!(classify(&["src/test/a.yaml", "src/main/a.yaml", "b.yaml"]), (Standing::TestData, None));
    assert_eq!(classify(&["eu-test/a.yaml", "eu-prod/a.yaml"]), live("eu-test"));
    assert_eq!(classify(&["overlays/testing/a.yaml"]), live("test"));
    assert_eq!(classify(&["test/a.yaml", "k8s/prod/a.yaml"]), (Standing::TestData, None));
}

#[test]
fn the_reason_names_the_outermost_folder_or_the_name() {
    let files = files(&["app/docs/examples/a.yaml", "app/pool-old.yaml"]);
    let paths = Paths::of(&files);
    let reason = |file| paths.classification(file).aside.as_ref().unwrap().to_string();
    assert_eq!(reason(0), "it is in `app/docs/`, a folder of documentation");
    assert_eq!(reason(1), "its name says that it is no longer in use");
}

#[test]
fn an_application_that_manages_patches_is_none() {
    for (path, is_patch) in [
        ("talos/patches/net.yaml", true),
        ("overlay/patch-service.yaml", true),
        ("apps/patch-manager/pool_patch.yaml", true),
        ("apps/patch-manager/pool.yaml", false),
        ("apps/patch-manager/patch-manager-pool.yaml", false),
    ] {
        assert_eq!(Paths::of(&files(&[path])).classification(0).is_called_a_patch, is_patch, "{path}");
    }
}
