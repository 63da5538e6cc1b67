//! What is known about a shell at one point in a script.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::shell::call::Cwd;
use crate::shell::value::{Piece, Value, WordCount};

/// Past this, a new variable is simply unknown.
const MOST_VARIABLES: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Binding {
    Scalar(Value),
    Array(Vec<Value>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub cwd: Cwd,
    /// What is not in here is unknown: an earlier command may have set it.
    variables: Rc<BTreeMap<Rc<str>, Rc<Binding>>>,
}

impl State {
    pub fn new(cwd: Cwd) -> State {
        State {
            cwd,
            variables: Rc::default(),
        }
    }

    /// Binds `$0`, `$1` and so on, for as long as their positions are certain.
    pub fn with_arguments(mut self, arguments: &[Value]) -> State {
        for (position, value) in arguments
            .iter()
            .take(10)
            .take_while(|value| value.count != WordCount::Any)
            .enumerate()
        {
            self.set(
                &position.to_string(),
                Binding::Scalar(value.clone().counted(WordCount::One)),
            );
            if value.count != WordCount::One {
                break;
            }
        }
        if let Some((_, rest)) = arguments
            .split_first()
            .filter(|(name, _)| name.count == WordCount::One)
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
    pub fn or(&self, other: &State) -> State {
        let cwd = self.cwd.or(&other.cwd);
        if Rc::ptr_eq(&self.variables, &other.variables) {
            return State {
                cwd,
                variables: self.variables.clone(),
            };
        }
        let common = self.variables.iter().filter_map(|(name, this)| {
            let that = other.variables.get(name)?;
            match (&**this, &**that) {
                _ if this == that => Some((name.clone(), this.clone())),
                (Binding::Scalar(this), Binding::Scalar(that))
                    if this.is_number() && that.is_number() =>
                {
                    Some((
                        name.clone(),
                        Binding::Scalar(Value::of(Piece::Number)).into(),
                    ))
                }
                // It is still the script's own, and so no part of the environment.
                _ => Some((name.clone(), Binding::Scalar(Value::unknown()).into())),
            }
        });
        State {
            cwd,
            variables: Rc::new(common.collect()),
        }
    }
}

/// The states that a command leaves, by its exit status.
pub struct Exits {
    pub success: State,
    pub failure: State,
}

impl Exits {
    pub fn either_way(state: State) -> Exits {
        Exits {
            success: state.clone(),
            failure: state,
        }
    }

    pub fn merged(&self) -> State {
        self.success.or(&self.failure)
    }
}
