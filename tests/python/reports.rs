//! What tools that are no installers of a project say of packages.

use crate::support::{facts, show};

#[test]
fn pytorchs_report_gives_its_tools_and_a_part_of_the_packages() {
    let shown = show(
        "Collecting environment information...\nGCC version: (Debian 12.2.0-14) 12.2.0\n\
         Clang version   : 14.0.6-12\nCUDA runtime version: Could not collect\n\n\
         Versions of relevant libraries:\n[pip3] numpy==1.26.4\n[pip3] torch==2.3.0+cpu\n\
         [conda] mkl       2023.1.0   h213fc3f_46344\n[conda] numpy     1.26.4   pypi_0   pypi\n",
    );
    assert_eq!(facts(&shown, "tool"), ["clang 14.0.6", "gcc 12.2.0"]);
    assert_eq!(facts(&shown, "python-package"), ["numpy 1.26.4", "torch 2.3.0+cpu"]);
    assert_eq!(facts(&shown, "conda-package"), ["mkl 2023.1.0"]);
    let scopes = shown["scopes"].as_array().unwrap();
    assert!(scopes.iter().all(|scope| scope["coverage"] == "partial"), "{scopes:?}");
}

#[test]
fn what_pipx_installs_is_not_in_the_projects_environment() {
    let shown = show(
        "$ pipx install quill\n  installed package quill 2.0, installed using Python 3.12.3\n\
         package ghost 1.0, which is not found\n\
         $ pip install nib\nCollecting nib\nSuccessfully installed nib-1.4\n",
    );
    let mut packages = facts(&shown, "python-package");
    packages.sort();
    assert_eq!(packages, ["nib 1.4", "quill: quill 2.0"]);
}

#[test]
fn pips_last_line_alone_may_name_the_project_without_a_version() {
    let shown = show("Successfully installed shop nib-1.4 quill-2.0\n");
    assert!(facts(&shown, "python-package").contains(&"quill 2.0".to_owned()));
    let prose = show("Python 3.12.1\nSuccessfully installed the plugin nib-1.4\n");
    assert_eq!(facts(&prose, "python-package"), [""; 0]);
}
