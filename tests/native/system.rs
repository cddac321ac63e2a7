//! apt, apk and dnf.

use crate::{COMPILER, changes, facts};

fn packages(log: &str) -> Vec<String> {
    facts(log, "system-package")
}

fn apt(names: &[&str]) -> String {
    let set_up: String =
        names.iter().map(|name| format!("Setting up {name} (1.0-1) ...\n")).collect();
    format!(
        "0 upgraded, {} newly installed, 0 to remove and 3 not upgraded.\n{set_up}",
        names.len()
    )
}

#[test]
fn apt_counts_what_is_set_up_or_already_there() {
    let log = "\
make is already the newest version (4.3-4).
Get:1 http://deb.example/debian stable/main amd64 jq amd64 1.6-2 [64 kB]
Setting up libfoo1:amd64 (2:1.4~rc1-3) ...
Setting up oldtool (0.9-1) ...
Setting up the cache (2 of 3)
Removing oldtool (0.9-1) ...
Removing intermediate container 0a1b2c3d
";
    assert_eq!(packages(log), ["libfoo1 2:1.4~rc1-3", "make 4.3-4"]);
}

#[test]
fn apk_installs_upgrades_and_purges() {
    let log = "\
(1/4) Upgrading zlib (1.3-r0 -> 1.3.1-r0)
( 2/4) Installing tini@edge (0.19.0-r3)
(3/4) Installing g++ (13.2.1-r0)
(4/4) Installing .build-deps (20260301.101500)
(1/1) Purging g++ (13.2.1-r0)
OK: 12 MiB in 20 packages
";
    assert_eq!(packages(log), ["tini 0.19.0-r3", "zlib 1.3.1-r0"]);
}

const DNF_PLAN: &str = "\
Package tar-2:1.34-6.el9.x86_64 is already installed.
Installing:
 ninja-build    x86_64  0:1.10.2-6.el9
                                 crb     150 k
 a-package-with-a-very-long-name
                noarch  3:2.0-1.el9      crb      10 k
Upgrading:
 zlib           x86_64  1.2.11-41.el9    baseos   90 k
     replacing  zlib-old.x86_64 1.0-1.el9
Skipping packages with conflicts:
 broken         x86_64  1.0-1.el9        crb      10 k

Transaction Summary
";

#[test]
fn a_dnf_plan_counts_once_it_completes() {
    let all = [
        "a-package-with-a-very-long-name 3:2.0-1.el9",
        "ninja-build 1.10.2-6.el9",
        "tar 2:1.34-6.el9",
        "zlib 1.2.11-41.el9",
    ];
    for ending in ["Complete!", "[5/5] Installing ninja-bu 100% | 1 MiB/s"] {
        assert_eq!(packages(&format!("{DNF_PLAN}{ending}\n")), all);
    }
    for ending in ["Operation aborted.\nComplete!", "[4/5] Installing zl 100%"] {
        assert_eq!(packages(&format!("{DNF_PLAN}{ending}\n")), ["tar 2:1.34-6.el9"]);
    }
}

#[test]
fn listings_of_each_manager() {
    for listing in [
        "ii  libbar:amd64   1.2-r3   amd64   A library",
        "libbar/stable,now 1.2-r3 amd64 [installed,automatic]",
        "libbar-1.2-r3 x86_64 {bar} (MIT) [installed]",
        "Installed Packages\nlibbar.x86_64   1.2-r3   @base",
        "Installed:\n  libbar-1.2-r3.x86_64",
    ] {
        assert_eq!(packages(&format!("{listing}\n")), ["libbar 1.2-r3"], "{listing}");
    }
}

#[test]
fn a_package_is_removed_only_after_an_install_that_is_seen_to_finish() {
    let how = |new: &str| changes(&apt(&["a", "b"]), new, "system-package");
    let quiet = format!("$ apt-get install -y c > /dev/null\n$ apt-get install a\n{}", apt(&["a"]));
    assert_eq!(how(&apt(&["a"])), ["b removed"]);
    assert_eq!(how(&apt(&["a"]).replace("1 newly", "2 newly")), ["b unknown"]);
    assert_eq!(how(&format!("{}E: Unable to locate package b\n", apt(&["a"]))), ["b unknown"]);
    assert_eq!(how(&quiet), ["b unknown"]);
    assert_eq!(how(&format!("{quiet}$ dpkg -l\nii  a  1.0-1  all  text\n")), ["b removed"]);
}

#[test]
fn an_install_that_is_seen_in_part_removes_nothing() {
    let (plan, a, b) = (
        "0 upgraded, 2 newly installed, 0 to remove and 0 not upgraded.\n",
        "Setting up a (1.0-1) ...\n",
        "Setting up b (1.0-1) ...\n",
    );
    let how = |new: &str| changes(&format!("{plan}{a}{b}"), new, "system-package");
    assert_eq!(how(b), ["a unknown"]);
    assert_eq!(how(&format!("Unpacking b (from .../b_1.0-1_all.deb) ...\n{b}")), ["a removed"]);
    let unversioned = format!("a is already the newest version.\n{}{b}", plan.replace('2', "1"));
    assert_eq!(how(&unversioned), ["a unknown"]);

    let rest = "(2/2) Installing b (1.0-r0)\nOK: 9 MiB in 9 packages\n";
    let whole = format!("(1/2) Installing a (1.0-r0)\n{rest}");
    assert_eq!(changes(&whole, rest, "system-package"), ["a unknown"]);
}

#[test]
fn more_listings_and_decoys_of_system_packages() {
    let cases: [(&str, &[&str]); 7] = [
        (
            "$ rpm -qa | sort\nfoo-libs-1.2-3.el9.x86_64\ngpg-pubkey-0a1b-2c3d",
            &["foo-libs 1.2-3.el9"],
        ),
        ("$ apk info -v\nWARNING: no cache\nfoo-dev-1.2-r3", &["foo-dev 1.2-r3"]),
        ("$ ls\nfoo-dev-1.2-r3", &[]),
        ("Dependency Installed:\n  a.noarch 0:1-2.el7   b.x86_64 3:4-5", &["a 1-2.el7", "b 3:4-5"]),
        (
            "Installing:\n a x86_64 1-2 base 1 M\n\nTransaction Summary\n\
             DNF will only download packages for the transaction.\nComplete!",
            &[],
        ),
        ("Setting up Python (3.11) ...", &[]),
        ("Setting up a:amd64 (1.0) ...\nRemoving a:i386 (1.0) ...", &["a 1.0"]),
    ];
    for (lines, packages) in cases {
        assert_eq!(facts(&format!("{COMPILER}{lines}\n"), "system-package"), packages, "{lines}");
    }
}
