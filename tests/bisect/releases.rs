//! The first bad release.

use serde_json::json;

use crate::index::MockIndex;
use crate::workshop::{KILN_2_FAILS, Workshop};
use crate::{assert_says, names};

const KILN: &str = "
    kiln-0.9-py3-none-any.whl 2020-01-01
    kiln-1.0-py3-none-any.whl 2021-01-01
    kiln-1.2-py3-none-any.whl 2021-02-01
    kiln-1.9.tar.gz 2021-03-01
    kiln-1.10-py3-none-any.whl 2021-04-01
    kiln-2.0rc1-py3-none-any.whl 2021-12-01
    kiln-2.0-py3-none-any.whl 2022-01-01
    kiln-2.1-py3-none-any.whl 2022-02-01
    kiln-2.2-py3-none-any.whl 2022-03-01";

fn upgraded() -> Workshop {
    Workshop::new("clay==1.0 kiln==1.0", "clay==2.0 kiln==2.2")
}

#[test]
fn the_first_bad_release_is_found_among_final_ones() {
    let index = MockIndex::of_files(KILN);
    let run = upgraded().text(&["--index-url", &index.url()], KILN_2_FAILS);
    assert_says(&run.stdout, "first bad release: 2.0 (2022-01-01); last good: 1.10 (2021-04-01)\n");
    assert_says(&run.stdout, "  kiln<2\n");
    assert_says(&run.stdout, "  kiln==1.0\n");
}

#[test]
fn a_downgrade_is_searched_downwards() {
    let (index, workshop) = (MockIndex::of_files(KILN), Workshop::new("kiln==2.2", "kiln==1.0"));
    workshop.0.write("resolves", "kiln-2.2");
    let run = workshop.text(&["--index-url", &index.url()], "has kiln '2.*'");
    assert_says(&run.stdout, "  kiln>1.10\n");
}

#[test]
fn a_release_that_cannot_be_tested_is_not_cleared() {
    let index = MockIndex::of_files(KILN);
    let report = upgraded().json(&["--index-url", &index.url()], "has kiln '1.[02]'");
    let found = &report["first_bad"][0];
    assert_eq!([&found["last_good"], &found["version"]], ["1.2", "1.10"]);
    assert_eq!(found["untested"], json!(["1.9"]));
}

#[test]
fn the_proof_stands_when_the_index_fails() {
    let index = MockIndex::new(|_| (401, "text/plain", String::new()));
    let run = upgraded().text(&["--index-url", &index.url(), "--format", "json"], KILN_2_FAILS);
    assert_eq!((run.code, names(&run.json()["cause"])), (0, vec!["kiln"]));
    assert_says(&run.stderr, "401");
}
