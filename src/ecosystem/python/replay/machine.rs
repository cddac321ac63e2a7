//! The Python environments of one job or stage, and which of them a command would reach.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::address::Address;
use super::environment::Environment;
use crate::ecosystem::python::readers::{Manager, Target, python_of_image};
use crate::extract::{Ledger, Standing, Steps};
use crate::model::{Kind, Location, Scope};

/// Past these, for one machine and for all, a machine's further environments are taken as one.
const MOST_ENVIRONMENTS: usize = 1000;
const MOST_IN_ALL: usize = 5000;

/// How many environments all machines have added.
pub type Census = Arc<AtomicUsize>;

/// An index into [`Machine::environments`].
pub type EnvironmentId = usize;
pub const SYSTEM: EnvironmentId = 0;

#[derive(Default)]
pub struct Machine {
    pub environments: Vec<Environment>,
    /// The one that was activated, or that output has shown to be first on `PATH`.
    active: EnvironmentId,
    /// A virtualenv that was created and not used yet. Its activation often goes unechoed.
    presumed: Option<EnvironmentId>,
    /// The one that uv, Poetry, PDM or Pipenv uses.
    pub project: Option<EnvironmentId>,
    pub last_used: EnvironmentId,
    /// The first versioned interpreter that was named, which is taken for the machine's own.
    interpreter: Option<String>,
    census: Census,
    passed_limit: Option<usize>,
}

impl Machine {
    pub fn new(census: &Census) -> Self {
        let environments = vec![Environment::new(None, Standing::Found)];
        Machine { environments, census: Arc::clone(census), ..Machine::default() }
    }

    pub fn resolve(&mut self, target: &Target) -> EnvironmentId {
        match target {
            Target::Ambient => self.presumed.unwrap_or(self.active),
            Target::Interpreter(name) => {
                let ambient = self.resolve(&Target::Ambient);
                if ambient != SYSTEM || self.interpreter.get_or_insert_with(|| name.clone()) == name
                {
                    return ambient;
                }
                let id = self.named(name, Standing::Found);
                // Its folder is the system's too.
                self.environments[id].sees_system = true;
                id
            }
            Target::ActiveOrProject if self.active != SYSTEM => self.resolve(&Target::Ambient),
            Target::ActiveOrProject => {
                self.project.or(self.presumed).or(self.usual_project()).unwrap_or(SYSTEM)
            }
            Target::Project => match self.project.or(self.presumed) {
                Some(project) => project,
                None if self.active != SYSTEM => self.active,
                None => {
                    let restored = self.at(".venv");
                    *self.project.insert(restored)
                }
            },
            Target::System => SYSTEM,
            Target::Prefix(prefix) => {
                let id = self.at(prefix);
                // One that is addressed by its path has not been put on `PATH`.
                self.presumed.take_if(|presumed| *presumed == id);
                id
            }
            Target::Aside(folder) => self.named(&Address::new(folder).name(), Standing::Auxiliary),
        }
    }

    fn usual_project(&self) -> Option<EnvironmentId> {
        self.find(&Address::new(".venv"))
    }

    /// The environment at a prefix, which is added if it is new.
    pub fn at(&mut self, prefix: &str) -> EnvironmentId {
        let address = Address::new(prefix);
        if address.is_unknown() {
            return self.presumed.or(self.project).unwrap_or(self.last_used);
        }
        match self.find(&address) {
            Some(id) => {
                self.environments[id]
                    .address
                    .iter_mut()
                    .for_each(|known| known.refine(address.clone()));
                id
            }
            None if address.is_system() => SYSTEM,
            None => self.add_at(address),
        }
    }

    pub fn find(&self, address: &Address) -> Option<EnvironmentId> {
        self.environments
            .iter()
            .rposition(|known| known.address.as_ref().is_some_and(|known| known.matches(address)))
    }

    /// The environment that has a name and no folder, which is added if it is new.
    pub fn named(&mut self, name: &str, standing: Standing) -> EnvironmentId {
        let is_it = |known: &Environment| {
            known.name.as_deref() == Some(name)
                && known.standing == standing
                && known.address.is_none()
        };
        self.environments
            .iter()
            .position(is_it)
            .unwrap_or_else(|| self.add(Environment::new(Some(name.to_owned()), standing)))
    }

    pub fn add(&mut self, environment: Environment) -> EnvironmentId {
        if self.passed_limit.is_none() {
            let in_all = self.census.fetch_add(1, Ordering::Relaxed) + 1;
            self.passed_limit = (self.environments.len() > MOST_ENVIRONMENTS)
                .then_some(MOST_ENVIRONMENTS)
                .or((in_all > MOST_IN_ALL).then_some(MOST_IN_ALL));
            let rest = || Environment::new(Some("other environments".into()), Standing::Throwaway);
            self.environments.push(self.passed_limit.map_or(environment, |_| rest()));
        }
        self.environments.len() - 1
    }

    /// Output has shown that there is another environment than `guess`, and nothing else of it.
    pub fn add_beside(&mut self, guess: EnvironmentId) -> EnvironmentId {
        let standing = self.environments[guess].standing;
        self.add(Environment::new(Some("environment".to_owned()), standing))
    }

    fn add_at(&mut self, address: Address) -> EnvironmentId {
        let standing = if address.is_system() { Standing::Created } else { address.standing() };
        let mut environment = Environment::new(Some(address.name()), standing);
        environment.address = Some(address);
        self.add(environment)
    }

    /// A manager made or picked the environment at a prefix. `created_at` is given if it made it.
    pub fn manage(
        &mut self,
        prefix: &str,
        manager: Manager,
        created_at: Option<Location>,
    ) -> EnvironmentId {
        let address = Address::new(prefix);
        // A command that gave the folder as a variable, and the output that now spells it out.
        let unnamed = self
            .presumed
            .filter(|id| self.environments[*id].address.as_ref().is_some_and(Address::is_unknown));
        let id = match (self.find(&address), unnamed) {
            (Some(_), _) if !address.is_unknown() => self.at(prefix),
            (_, Some(id)) => {
                (self.environments[id].name, self.environments[id].address) =
                    (Some(address.name()), Some(address));
                id
            }
            _ => self.add_at(address),
        };
        let environment = &mut self.environments[id];
        environment.created_at = created_at.or(environment.created_at);
        // `venv` keeps what is there, and the managers do not.
        if created_at.is_some() && manager != Manager::User {
            environment.empty();
        }
        match manager {
            Manager::User if self.active != id => self.presumed = Some(id),
            Manager::User => {}
            // A second virtualenv does not take the place of the one that uv looks for.
            Manager::Project
                if self.project == self.usual_project()
                    && self.project.is_some_and(|it| self.environments[it].is_real()) => {}
            Manager::Project => self.project = Some(id),
            Manager::Session => {}
        }
        if manager != Manager::User {
            self.presumed.take_if(|presumed| *presumed == id);
        }
        self.last_used = id;
        id
    }

    pub fn activate(&mut self, id: EnvironmentId) {
        (self.active, self.presumed, self.last_used) = (id, None, id);
    }

    /// Output has shown that what was taken for `guess` is `actual`.
    pub fn merge(&mut self, guess: EnvironmentId, actual: EnvironmentId) {
        let emptied = Environment::new(
            self.environments[guess].name.clone(),
            self.environments[guess].standing,
        );
        let guessed = std::mem::replace(&mut self.environments[guess], emptied);
        self.environments[actual].absorb(guessed);
        self.project = self.project.map(|project| if project == guess { actual } else { project });
    }

    pub fn finish(self, machine: &Scope, steps: &Steps, ledger: &mut Ledger) {
        if let Some(limit) = self.passed_limit {
            ledger.note_cut(format!("only the first {limit} Python environments were kept apart"));
        }
        // Hatch and pixi call an environment what the machine's own is called.
        let mut taken = BTreeSet::from([Scope::default().name().to_owned()]);
        let image = ledger.get(Kind::PLATFORM, machine).and_then(|it| it.facts.get("image"));
        let of_image = image.and_then(|it| python_of_image(it.value.text()?).zip(it.at));
        for mut environment in self.environments {
            if let Some((python, at)) = &of_image {
                environment.hint_python(Some(python.clone()), *at);
            }
            let scope = match &environment.name {
                None => machine.clone(),
                Some(name) => {
                    let numbered = (2..).map(|number| format!("{name}-{number}"));
                    let free = std::iter::once(name.clone())
                        .chain(numbered)
                        .find(|name| !taken.contains(name))
                        .unwrap_or_default();
                    if !environment.is_empty() {
                        taken.insert(free.clone());
                    }
                    machine.child(&free)
                }
            };
            environment.finish(&scope, steps, ledger);
        }
    }
}
