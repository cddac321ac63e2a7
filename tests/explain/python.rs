//! Each kind of evidence about Python and its packages.

use crate::logs::{SITE, broken, compare, failed, install, passed, step, strings, traceback};

const OLD: &str = "quill-1.4 inkwell-2.0 blotter-1.0";
/// The innocent `blotter` takes the largest step.
const NEW: &str = "quill-1.5 inkwell-2.0 blotter-2.0";

fn own(source: &str, exception: &str) -> String {
    traceback(&[("/home/ci/project/app.py", source)], exception)
}

#[test]
fn a_missing_module_or_symbol_belongs_to_its_package() {
    for exception in [
        "ModuleNotFoundError: No module named 'quill.nibs'",
        "ImportError: cannot import name 'Nib' from 'quill.parts' (unknown location)",
        "AttributeError: module 'quill' has no attribute 'dip'",
    ] {
        let report = broken(OLD, NEW, &own("go()", exception));
        assert_eq!((report.first().as_str(), report.remedy()), ("likely quill", "quill==1.4"));
    }
}

#[test]
fn import_names_map_to_distributions() {
    for (package, module) in [
        ("scikit-image", "skimage"),
        ("python-slate", "slate"),
        ("pyslate", "slate"),
        ("slate-chalk", "slate.chalk"),
    ] {
        let error = own("go()", &format!("AttributeError: module '{module}' has no attribute 'x'"));
        let report =
            broken(&format!("{OLD} {package}-1.0"), &format!("{NEW} {package}-1.1"), &error);
        assert_eq!(report.first(), format!("likely {package}"));
    }
}

#[test]
fn a_package_that_vanished_is_traced_to_the_one_that_dropped_it() {
    let build = |collected: &str, installed: &str, output: &str| {
        let listing = format!(
            "Collecting quill (from -r requirements.txt (line 1))\n{collected}Successfully installed {installed}"
        );
        step("python -m venv .venv", "")
            + &step("pip install -r requirements.txt", &listing)
            + &step("python app.py", output)
    };
    let old = build(
        "Collecting sand>=1 (from quill->-r requirements.txt (line 1))\n",
        "quill-1.4 sand-1.2",
        "",
    );
    let new =
        build("", "quill-2.0", &own("import sand", "ModuleNotFoundError: No module named 'sand'"));
    let report = compare(&passed(&old), &failed(&new));
    assert_eq!(report.first(), "likely sand");
    assert_eq!(
        strings(&report.0["suspects"][0]["origin"], "text"),
        [
            "it went because quill (1.4 → 2.0) no longer requires it",
            "came from requirements.txt → quill → sand>=1"
        ]
    );
}

#[test]
fn a_package_that_wants_what_an_unchanged_one_lacks_is_the_cause() {
    let error = traceback(
        &[("@/quill/core.py", "from inkwell import Lid")],
        "ImportError: cannot import name 'Lid' from 'inkwell'",
    );
    assert_eq!(broken(OLD, NEW, &error).first(), "likely quill");
}

#[test]
fn the_standard_library_belongs_to_python() {
    for exception in [
        "ModuleNotFoundError: No module named 'asyncore'",
        "AttributeError: module 'ssl' has no attribute 'wrap'",
    ] {
        let error = traceback(&[("@/quill/core.py", "go()")], exception);
        let old = passed(&(install("3.11.4", OLD) + &step("python app.py", "")));
        let new = failed(&(install("3.12.0", NEW) + &step("python app.py", &error)));
        assert_eq!(compare(&old, &new).first(), "likely python", "{exception}");
    }
}

#[test]
fn an_error_names_a_change_as_code_or_with_a_version() {
    for message in
        ["quill.Nib size changed", "this needs Quill 1.4 or older", "please downgrade quill"]
    {
        assert_eq!(
            broken(OLD, NEW, &own("go()", &format!("RuntimeError: {message}"))).first(),
            "likely quill"
        );
    }
}

#[test]
fn the_line_that_raised_counts_when_the_error_is_about_its_call() {
    let about_the_call = own(
        "quill.write(page)",
        "TypeError: write() missing 1 required positional argument: 'ink'",
    );
    assert_eq!(broken(OLD, NEW, &about_the_call).first(), "likely quill");
    let about_its_argument =
        own("quill.write(book.page)", "AttributeError: 'Book' object has no attribute 'page'");
    assert_eq!(broken(OLD, NEW, &about_its_argument).first(), "possible quill");
}

#[test]
fn an_old_deprecation_foretells_the_error() {
    let warning = format!(
        "{SITE}/quill/pen.py:40: DeprecationWarning: 'dry' is deprecated\n  warnings.warn(text)"
    );
    let error = traceback(
        &[("@/inkwell/fill.py", "Pen(dry=True)")],
        "TypeError: got an unexpected keyword argument 'dry'",
    );
    let old = passed(&(install("3.11.4", OLD) + &step("python app.py", &warning)));
    let report = compare(&old, &failed(&(install("3.11.4", NEW) + &step("python app.py", &error))));
    assert_eq!(report.first(), "likely quill");
    let reason = &report.0["suspects"][0]["reasons"][0];
    let cited = old.lines().nth(reason["old_at"]["line"].as_u64().unwrap() as usize - 1);
    assert!(cited.unwrap().contains("DeprecationWarning"), "{reason}");
}

#[test]
fn an_old_deprecation_does_not_accuse_what_else_its_line_uses() {
    let source = "shelf.stow(quill.make())";
    let warning = format!(
        "/home/ci/project/app.py:7: DeprecationWarning: Please use put instead.\n  {source}"
    );
    let error = own(source, "AttributeError: 'Shelf' object has no attribute 'stow'");
    let old = passed(&(install("3.11.4", OLD) + &step("python app.py", &warning)));
    let report = compare(&old, &failed(&(install("3.11.4", NEW) + &step("python app.py", &error))));
    assert_eq!(report.conclusion(), "unclear");
}

#[test]
fn what_a_warning_recommends_is_not_its_cause() {
    let build =
        |packages, output| passed(&(install("3.11.4", packages) + &step("python app.py", output)));
    let warning = "/home/ci/project/app.py:3: FutureWarning: quill.dry is deprecated, use blotter.dry\n  dry()";
    assert_eq!(compare(&build(OLD, ""), &build(NEW, warning)).first(), "likely quill");
}

#[test]
fn a_class_is_convincing_when_another_package_calls_it() {
    let error = |caller| {
        traceback(
            &[(caller, "table.stack()")],
            "AttributeError: 'Series' object has no attribute 'stack'",
        )
    };
    let first = |caller| {
        broken(&format!("{OLD} pandas-2.1.0"), &format!("{NEW} pandas-2.2.0"), &error(caller))
            .first()
    };
    assert_eq!(first("@/inkwell/fill.py"), "likely pandas");
    assert_eq!(first("/home/ci/project/app.py"), "possible pandas");
}

#[test]
fn the_raising_frame_outranks_outer_frames_but_is_never_likely() {
    let error = traceback(
        &[("@/blotter/run.py", "go()"), ("@/quill/pen.py", "raise ValueError(n)")],
        "ValueError: 3",
    );
    let report = broken(OLD, NEW, &error);
    assert_eq!(strings(&report.0["suspects"], "name"), ["quill", "blotter"]);
    assert_eq!(report.conclusion(), "unclear");
}

#[test]
fn a_conflict_counts_when_its_package_crashes() {
    let conflict = "inkwell 2.0 requires quill<1.5, but you have quill 1.5 which is incompatible.";
    let first = |frame| {
        let install = step("python -m venv .venv", "")
            + &step(
                "pip install -r requirements.txt",
                &format!("{conflict}\nSuccessfully installed {NEW}"),
            );
        let new = install + &step("python app.py", &traceback(&[(frame, "go()")], "ValueError: 3"));
        compare(
            &passed(&(crate::logs::install("3.11.4", OLD) + &step("python app.py", ""))),
            &failed(&new),
        )
        .first()
    };
    assert_eq!(first("@/inkwell/fill.py"), "likely quill");
    assert_eq!(first("/home/ci/project/app.py"), "possible quill");
}

#[test]
fn a_passing_build_is_explained_by_its_new_warning() {
    let build =
        |packages, output| passed(&(install("3.11.4", packages) + &step("python app.py", output)));
    let warning =
        "/home/ci/project/app.py:3: QuillDeprecationWarning: call dip() first\n  pen.write()";
    assert_eq!(compare(&build(OLD, ""), &build(NEW, warning)).first(), "likely quill");
}

#[test]
fn the_failing_program_outranks_a_larger_step() {
    let build = |packages, output| install("3.11.4", packages) + &step("quill --check .", output);
    let report = compare(&passed(&build(OLD, "")), &failed(&build(NEW, "would rewrite a.py")));
    assert_eq!(report.first(), "possible quill");
}

#[test]
fn two_changes_that_fit_equally_are_both_only_possible() {
    let report =
        broken(OLD, NEW, &own("go()", "RuntimeError: quill 1.5 does not support blotter 2.0"));
    assert_eq!(strings(&report.0["suspects"], "confidence"), ["possible", "possible"]);
}

#[test]
fn each_reason_has_its_rules_code_and_a_missing_module_silences_other_names() {
    let rules = |exception| {
        let report = broken(OLD, NEW, &own("go()", exception));
        let suspects = report.0["suspects"].as_array().unwrap().iter();
        let line = |it: &serde_json::Value| {
            format!("{} {}", it["name"].as_str().unwrap(), strings(&it["reasons"], "rule")[0])
        };
        suspects.map(line).collect::<Vec<_>>()
    };
    assert_eq!(rules("ImportError: blotter.pad cannot be used"), ["blotter named"]);
    assert_eq!(
        rules("ImportError: blotter.pad cannot be used: No module named 'quill.nibs'"),
        ["quill missing-module"]
    );
}

#[test]
fn a_frame_belongs_to_the_one_package_that_has_its_module_in_its_name() {
    let error = traceback(&[("@/slate/poll.py", "self.done = None")], "RuntimeError: no");
    let rule = |old: &str, new: &str| {
        let report = broken(old, new, &error);
        strings(&report.0["suspects"][0]["reasons"], "rule")[0].to_owned()
    };
    assert_eq!(rule("python-slate-bot-1.0", "python-slate-bot-1.1"), "raising-frame");
    assert_eq!(rule("slate-plugin-1.0", "slate-plugin-1.1"), "step-size");
}

#[test]
fn a_requirement_that_nothing_meets_is_the_cause_only_if_it_moved() {
    let first = |specifier: &str| {
        let error = format!("ERROR: No matching distribution found for quill{specifier}");
        let new = failed(&step("pip install -r requirements.txt", &error));
        compare(&passed(&install("3.11.4", OLD)), &new).first()
    };
    assert_eq!(first("==6.1"), "likely quill");
    assert_eq!(first("==1.4"), "possible quill");
}
