//! What the arguments of each installer ask it to do.

use super::interpreter::{python_named, python_of};
use super::requirement::{self, prefix_of_program};
use super::{Action, Effect, Program, Run, Target, Wish};
use crate::ecosystem::python::{SEED_PACKAGES, python_name};
use crate::model::transaction::run_afterwards;

use crate::text::shell::{Invocation, option, options, program_name, quoted};
use crate::text::{pattern, starts_with_any};

/// Options of the installers and their wrappers whose value is the next word.
const VALUED: &[&str] = &[
    "-r",
    "--requirement",
    "-c",
    "--constraint",
    "-e",
    "--editable",
    "-t",
    "--target",
    "--prefix",
    "--root",
    "-i",
    "--index-url",
    "--extra-index-url",
    "--index",
    "-f",
    "--find-links",
    "-p",
    "--python",
    "-n",
    "--name",
    "-w",
    "--wheel-dir",
    "-d",
    "--dest",
    "--with",
    "--extra",
    "--group",
    "--directory",
    "--project",
    "--prompt",
    "--cache-dir",
    "--trusted-host",
    "--progress-bar",
    "--upgrade-strategy",
    "--only-binary",
    "--no-binary",
    "--timeout",
    "--retries",
    "--color",
    "--format",
    "--log",
    "-C",
    "--config-settings",
    "--package",
];

pub fn conda_target(environment: &str) -> Target {
    match environment {
        "base" | "root" => Target::System,
        path if path.contains(['/', '\\']) => Target::Prefix(path.to_owned()),
        name => Target::Prefix(format!("envs/{name}")),
    }
}

pub fn operand_positions(words: &[String]) -> impl Iterator<Item = usize> {
    let is_value = |at: usize| at > 0 && VALUED.contains(&words[at - 1].as_str());
    (0..words.len()).filter(move |at| !words[*at].starts_with('-') && !is_value(*at))
}

/// The arguments of one installer.
pub struct Call<'a> {
    pub words: &'a [String],
    pub command: &'a Invocation,
}

impl Call<'_> {
    pub fn has(&self, any_of: &[&str]) -> bool {
        self.words.iter().any(|word| any_of.contains(&word.as_str()))
    }

    pub fn operands(&self) -> impl Iterator<Item = &str> {
        operand_positions(self.words).map(|at| self.words[at].as_str())
    }

    pub fn run(&self, program: Program, target: Target, effect: Effect) -> Option<Action> {
        let is_removal = self.has(&["uninstall", "remove"]);
        let is_upgrade = self.has(&["--upgrade", "update"]) || self.has_flag('U');
        let wish = |specifier: String| match specifier {
            _ if is_removal => Wish::Gone,
            _ if specifier.starts_with('@') => Wish::Located,
            _ if is_upgrade && !specifier.starts_with("==") => Wish::Newest,
            _ => Wish::Within(specifier),
        };
        // uv's operands start with `pip`, and every installer's then with a verb.
        let lead =
            if program == Program::Uv && self.operands().next() == Some("pip") { 2 } else { 1 };
        let named = self.operands().skip(lead).filter_map(requirement::split);
        let wishes: Vec<_> =
            named.map(|(name, specifier)| (python_name(name), wish(specifier))).collect();
        let files = options(self.words, &["-r", "--requirement"]).map(str::to_owned);
        let asked = wishes.iter().map(|(name, _)| name.clone()).chain(files).collect();
        let ignores_installed = self.has(&["--ignore-installed"]) || self.has_flag('I');
        let paths = || self.operands().filter(|word| word.contains(['/', '\\']));
        let spares_dependencies = !is_removal && self.spares_dependencies(lead);
        let way_to_list = self.listing(program, &target).and_then(|it| run_afterwards(&it));
        Some(Action::Run(Run {
            program,
            target,
            effect,
            asked,
            wishes,
            ignores_installed,
            takes_own_archives: paths().next().is_some()
                && paths().all(requirement::is_in_checkout),
            python: match option(self.words, &["--python", "-p"]) {
                Some(chosen) if program != Program::Pytest => python_named(chosen),
                _ => python_of(self.command),
            },
            spares_dependencies,
            is_conditional: self.command.is_conditional,
            way_to_list,
        }))
    }

    /// `install -U pip wheel`, or `install --no-deps -e .`.
    fn spares_dependencies(&self, lead: usize) -> bool {
        let editable = options(self.words, &["-e", "--editable"]);
        let named: Vec<&str> = self.operands().skip(lead).chain(editable).collect();
        let is_harmless = |word: &&str| match requirement::split(word) {
            _ if *word == "." || word.starts_with(".[") => self.has(&["--no-deps"]),
            Some((name, _)) => SEED_PACKAGES.contains(&python_name(name).as_str()),
            None => false,
        };
        let reads_files = self.has_flag('r')
            || self
                .words
                .iter()
                .any(|word| starts_with_any(word, &["-r", "--requirement", "--group"]));
        self.has(&["install"]) && !reads_files && !named.is_empty() && named.iter().all(is_harmless)
    }

    /// The command that lists the environment which this one reaches.
    fn listing(&self, program: Program, target: &Target) -> Option<String> {
        let words = &self.command.words;
        let start = words[..words.len() - self.words.len()].iter().map(|word| quoted(word));
        let start = start.collect::<Vec<_>>().join(" ");
        let given =
            |names| option(self.words, names).map(|value| format!(" --python {}", quoted(value)));
        let python = given(&["--python", "-p"]).unwrap_or_default();
        // Quoting would disarm a variable.
        if start.contains('$') || python.contains('$') || matches!(target, Target::Aside(_)) {
            return None;
        }
        match program {
            Program::Pip if self.command.program() == "uv" => Some("uv pip freeze".to_owned()),
            Program::Pip => Some(format!("{start}{python} freeze --all")),
            Program::Uv if self.has(&["--system"]) => {
                Some(format!("{start} pip freeze --system{python}"))
            }
            Program::Uv if *target == Target::Project => Some("uv pip freeze".to_owned()),
            Program::Uv => Some(format!("{start} pip freeze{python}")),
            Program::ProjectManager if *target != Target::System => {
                Some(format!("{start} run pip freeze --all"))
            }
            _ => None,
        }
    }

    /// Whether a short option is given, alone or among others as in `-qU`.
    fn has_flag(&self, flag: char) -> bool {
        let mut clusters = self.words.iter().filter_map(|word| word.strip_prefix('-'));
        clusters
            .any(|flags| flags.contains(flag) && flags.chars().all(|flag| "qUIynre".contains(flag)))
    }

    fn installing(&self, program: Program) -> Effect {
        // uv reports on standard error, which `>` does not take away.
        let Invocation { redirected, errors_redirected, .. } = *self.command;
        let is_sent_away = if program == Program::Uv { errors_redirected } else { redirected };
        if self.has(&["--dry-run", "--check", "--lock", "--help", "-h"]) {
            Effect::Rehearses
        } else if is_sent_away || self.has(&["--quiet"]) || self.has_flag('q') {
            Effect::InstallsQuietly
        } else {
            Effect::Installs
        }
    }

    pub fn pip(&self, program: Program, target: Target) -> Option<Action> {
        let interpreter = option(self.words, &["--python", "-p"])
            .filter(|path| path.contains(['/', '\\']) || path.contains("venv"));
        let chosen = interpreter.map(|path| {
            let is_program = program_name(path).starts_with("python");
            let prefix = if is_program { prefix_of_program(path) } else { None };
            Target::Prefix(prefix.unwrap_or(path).to_owned())
        });
        let aside = option(self.words, &["-t", "--target", "--prefix", "--root"])
            .map(|folder| Target::Aside(folder.to_owned()));
        let target = aside.or(chosen).unwrap_or(target);
        let partial = [
            "-o",
            "--outdated",
            "-u",
            "--uptodate",
            "-e",
            "--editable",
            "--user",
            "--not-required",
            "--exclude",
            "--exclude-editable",
            "--path",
        ];
        let whole = !self.command.redirected && !self.has(&partial);
        match self.operands().find(|word| *word != "pip")? {
            "install" | "sync" | "uninstall" => self.run(program, target, self.installing(program)),
            "download" | "wheel" | "lock" => self.run(program, target, Effect::Rehearses),
            "freeze" => self.run(Program::Listing, target, Effect::Lists { whole, as_pins: true }),
            "list" | "show" => {
                let as_pins = option(self.words, &["--format"]) == Some("freeze");
                self.run(Program::Listing, target, Effect::Lists { whole, as_pins })
            }
            _ => None,
        }
    }

    pub fn uv(&self) -> Option<Action> {
        let mut operands = self.operands();
        let project =
            if self.has(&["--active"]) { Target::ActiveOrProject } else { Target::Project };
        match (operands.next()?, operands.next()) {
            ("pip", _) if self.has(&["--system"]) => self.pip(Program::Uv, Target::System),
            ("pip", _) => self.pip(Program::Uv, Target::ActiveOrProject),
            ("sync" | "add" | "remove", _) if !self.has(&["--no-sync", "--script"]) => {
                self.run(Program::Uv, project, self.installing(Program::Uv))
            }
            ("venv", folder) if self.installing(Program::Uv) == Effect::InstallsQuietly => {
                let target =
                    folder.map_or(Target::Project, |folder| Target::Prefix(folder.to_owned()));
                Some(Action::Choose(
                    target,
                    option(self.words, &["-p", "--python"]).and_then(python_named),
                ))
            }
            ("tool", Some("install" | "upgrade")) => {
                let tool = requirement::split(operands.next()?)?.0;
                self.run(
                    Program::Uv,
                    Target::Aside(python_name(tool)),
                    self.installing(Program::Uv),
                )
            }
            ("run", _) if !self.has(&["--with", "--isolated", "--no-project", "--script"]) => {
                let inner = operand_positions(self.words).nth(1).unwrap_or(self.words.len());
                let own = Call { words: &self.words[..inner], ..*self };
                let more = [
                    "--extra",
                    "--all-extras",
                    "--group",
                    "--all-groups",
                    "--upgrade",
                    "--upgrade-package",
                    "-P",
                ];
                let is_more =
                    |word: &String| more.contains(&word.split('=').next().unwrap_or_default());
                let wants_more = own.words.iter().any(is_more) || own.has_flag('U');
                if own.installing(Program::Uv) == Effect::InstallsQuietly && wants_more {
                    own.run(Program::Uv, project, Effect::InstallsQuietly)
                } else {
                    self.run(Program::Uv, project, Effect::Uses)
                }
            }
            _ => None,
        }
    }

    /// An installer with no output of its own to wait for, of which only silence is news.
    pub fn if_quiet(&self, target: Target) -> Option<Action> {
        match self.installing(Program::Other) {
            Effect::InstallsQuietly => self.run(Program::Other, target, Effect::InstallsQuietly),
            _ => None,
        }
    }

    pub fn project_manager(&self) -> Option<Action> {
        let manager = Program::ProjectManager;
        match self.operands().next()? {
            "install" | "sync" if self.has(&["--system"]) => {
                self.run(manager, Target::System, self.installing(manager))
            }
            "install" | "sync" | "add" | "remove" | "update" => {
                self.run(manager, Target::ActiveOrProject, self.installing(manager))
            }
            "self" => self.run(
                manager,
                Target::Aside(self.command.program().into()),
                self.installing(manager),
            ),
            "env" | "use" if self.has(&["use"]) => {
                Some(Action::Choose(Target::Project, python_named(self.words.last()?)))
            }
            "graph" => self.run(Program::Listing, Target::Project, Effect::TREE),
            _ => None,
        }
    }

    pub fn conda(&self) -> Option<Action> {
        let mut operands = self.operands();
        match operands.next()? {
            "activate" => {
                Some(Action::Activate(operands.next().map_or(Target::System, conda_target)))
            }
            "deactivate" => Some(Action::Deactivate),
            "create" => {
                let named = option(self.words, &["-n", "--name", "-p", "--prefix"])?;
                let asked = pattern!(r"^python==?([23]\.[0-9]+)");
                let python = self.words.iter().find_map(|word| asked.captures(word))?;
                Some(Action::Choose(conda_target(named), Some(python[1].to_owned())))
            }
            _ => None,
        }
    }
}
