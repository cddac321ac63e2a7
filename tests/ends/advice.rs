//! After a quiet install, the advice lists the environment which that install reached.

use crate::logs::*;
use crate::support::Scratch;

#[test]
fn each_installer_has_its_own_way_to_list() {
    let mamba = format!("{MAMBA}+ micromamba install -qy -n e fmt");
    let advice = [
        ("+ pip install -q six", "`pip freeze --all`"),
        (
            "+ 'my env/bin/python' -m pip install -q six",
            "`'my env/bin/python' -m pip freeze --all`",
        ),
        ("+ uv pip install -q --system six", "`uv pip freeze --system`"),
        ("+ uv run app\nInstalled 4 packages in 2ms", "`uv pip freeze`"),
        ("+ poetry install -q", "`poetry run pip freeze --all`"),
        ("+ tox\npy311: install_deps> python -I -m pip install six", "`tox --list-dependencies`"),
        (&mamba, "`micromamba list -n e`"),
    ];
    for (install, way) in advice {
        let said =
            Scratch::new().write("a", format!("{install}\n{PASSED}")).run(["show", "a"]).stdout;
        assert!(said.contains(way), "{said}");
    }
}

#[test]
fn a_diff_of_quiet_installs_names_the_line_to_add() {
    for (install, advises) in [("+ pip install -q six\n".to_owned(), true), (venv(), false)] {
        let scratch = Scratch::new();
        scratch.write("a", install.clone() + PASSED).write("b", install + FAILED);
        let said = scratch.run(["diff", "a", "b"]).stdout;
        assert_eq!(said.contains("pip freeze"), advises, "{said}");
    }
}
