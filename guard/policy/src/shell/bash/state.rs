//! What is known about a shell at one point in a script.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::shell::call::Cwd;
use crate::shell::value::{Piece, Value, WordCount};

/// The most variables that are followed. Any further one is simply unknown.
const MOST_VARIABLES: usize = 64;

/// The value of a variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Binding {
    Scalar(Value),
    Array(Vec<Value>),
}

/// The working folder and the variables. It is cheap to clone, which every branch does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BashState {
    pub cwd: Cwd,
    /// The variables that the script has set. Any other is unknown, since an earlier command may
    /// have set it.
    variables: Rc<BTreeMap<Rc<str>, Rc<Binding>>>,
}

impl BashState {
    pub fn new(cwd: Cwd) -> BashState {
        BashState {
            cwd,
            variables: Rc::default(),
        }
    }

    /// Binds `$0` to `$9` and `$@`, as far as the positions of `arguments` are certain.
    pub fn with_arguments(mut self, arguments: &[Value]) -> BashState {
        for (position, value) in arguments.iter().take(10).enumerate() {
            if value.count != WordCount::Any {
                let binding = Binding::Scalar(value.clone().counted(WordCount::One));
                self.set(&position.to_string(), binding);
            }
            if value.count != WordCount::One {
                break;
            }
        }
        if let [name, rest @ ..] = arguments
            && name.count == WordCount::One
        {
            self.set("@", Binding::Array(rest.to_vec()));
        }
        self
    }

    pub fn get(&self, name: &str) -> Option<&Binding> {
        self.variables.get(name).map(Rc::as_ref)
    }

    pub fn set(&mut self, name: &str, binding: Binding) {
        let variables = Rc::make_mut(&mut self.variables);
        variables.remove(name);
        // Every command overwrites `$_`.
        if variables.len() < MOST_VARIABLES && name != "_" {
            variables.insert(name.into(), binding.into());
        }
    }

    /// What still holds when the shell could be in either state.
    pub fn or(&self, other: &BashState) -> BashState {
        let cwd = self.cwd.or(&other.cwd);
        if Rc::ptr_eq(&self.variables, &other.variables) {
            return BashState {
                cwd,
                variables: self.variables.clone(),
            };
        }
        let common = self.variables.iter().filter_map(|(name, this)| {
            let that = other.variables.get(name)?;
            Some((name.clone(), either_binding(this, that)))
        });
        BashState {
            cwd,
            variables: Rc::new(common.collect()),
        }
    }
}

/// What is known of a variable that holds either `this` or `that`.
fn either_binding(this: &Rc<Binding>, that: &Rc<Binding>) -> Rc<Binding> {
    if this == that {
        return this.clone();
    }
    let value = match (&**this, &**that) {
        (Binding::Scalar(this), Binding::Scalar(that)) if this.is_number() && that.is_number() => {
            Value::of(Piece::Number)
        }
        // The variable stays bound, so that reading it is not taken for reading the environment.
        _ => Value::unknown(),
    };
    Rc::new(Binding::Scalar(value))
}

/// The states that the shell could be in at some point, merged into one. It starts with none.
#[derive(Default)]
pub struct PossibleStates(Option<BashState>);

impl PossibleStates {
    pub fn add(&mut self, state: &BashState) {
        self.0 = Some(self.or(state.clone()));
    }

    pub fn add_all(&mut self, others: &PossibleStates) {
        if let Some(state) = &others.0 {
            self.add(state);
        }
    }

    /// What still holds when the shell could be in `state`, or in any of these.
    pub fn or(&self, state: BashState) -> BashState {
        match &self.0 {
            Some(merged) => state.or(merged),
            None => state,
        }
    }
}

/// The states that a command leaves, by its exit status.
pub struct ExitStates {
    pub success: BashState,
    pub failure: BashState,
}

impl ExitStates {
    /// The same state after success and after failure.
    pub fn either_way(state: BashState) -> ExitStates {
        ExitStates {
            success: state.clone(),
            failure: state,
        }
    }

    /// What holds whatever the status was.
    pub fn merged(&self) -> BashState {
        self.success.or(&self.failure)
    }
}
