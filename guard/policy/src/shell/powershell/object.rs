//! What is known of a PowerShell value.

use crate::shell::value::{Piece, Value, WordCount};

/// What an expression or a stage of a pipeline yields, as far as that can be known.
#[derive(Clone, Debug, Default)]
pub enum PsObject {
    #[default]
    Unknown,
    Number,
    /// Strings with these values, in order.
    Strings(Vec<Value>),
    /// Any number of files and folders, whose paths have these shapes.
    Files(Vec<Value>),
    /// A table or list that the script made. Changing it changes nothing else.
    Collection,
}

impl PsObject {
    pub fn string(value: Value) -> PsObject {
        PsObject::Strings(vec![value])
    }

    /// Any number of strings, of which nothing is known.
    pub fn lines() -> PsObject {
        PsObject::string(Value::unknown_words())
    }

    /// The text, when this is exactly one string.
    pub fn as_string(&self) -> Option<&Value> {
        match self {
            PsObject::Strings(values) if values.len() == 1 && values[0].count == WordCount::One => {
                values.first()
            }
            _ => None,
        }
    }

    /// The text that the object becomes inside a string.
    pub fn spelled(&self) -> Value {
        match self {
            PsObject::Number => Value::of(Piece::Number),
            PsObject::Strings(values) if values.is_empty() => Value::default(),
            other => other.as_string().cloned().unwrap_or_else(Value::unknown),
        }
    }

    /// The arguments that the object becomes when a command is given it.
    pub fn values(&self) -> Vec<Value> {
        match self {
            PsObject::Number => vec![self.spelled()],
            PsObject::Strings(values) => values.clone(),
            // As text, a file may be its name alone, which then means a file in the working folder.
            PsObject::Unknown | PsObject::Collection | PsObject::Files(_) => {
                vec![Value::unknown_words()]
            }
        }
    }

    /// The paths that the object stands for when it is piped to a command.
    pub fn paths(&self) -> Vec<Value> {
        match self {
            PsObject::Files(shapes) => shapes.clone(),
            other => other.values(),
        }
    }

    /// What is known after the object has been filtered or sorted: any of its items may be missing.
    pub fn any_part(&self) -> PsObject {
        match self {
            PsObject::Strings(values) => {
                let optional = values
                    .iter()
                    .map(|value| value.clone().counted(WordCount::Any));
                PsObject::Strings(optional.collect())
            }
            PsObject::Files(_) => self.clone(),
            PsObject::Unknown | PsObject::Number | PsObject::Collection => PsObject::Unknown,
        }
    }

    /// The items of a loop over the object. Known strings are judged one by one, and anything else
    /// in a single turn.
    pub fn turns(&self) -> Vec<PsObject> {
        match self {
            PsObject::Strings(values) if !values.is_empty() => values
                .iter()
                .map(|value| PsObject::string(value.clone().counted(WordCount::One)))
                .collect(),
            PsObject::Files(_) => vec![self.clone()],
            _ => vec![PsObject::Unknown],
        }
    }

    /// Joins `objects` into one list. Of several, something stays known only when all are strings.
    pub fn sequence(mut objects: Vec<PsObject>) -> PsObject {
        if objects.len() == 1 {
            return objects.remove(0);
        }
        let mut strings = Vec::new();
        for object in objects {
            let PsObject::Strings(values) = object else {
                return PsObject::Unknown;
            };
            strings.extend(values);
        }
        PsObject::Strings(strings)
    }

    /// Roughly how many bytes a copy takes, for charging against the limit on work.
    pub fn size(&self) -> usize {
        match self {
            PsObject::Strings(values) | PsObject::Files(values) => {
                values.iter().map(|value| value.size() + 8).sum()
            }
            PsObject::Unknown | PsObject::Number | PsObject::Collection => 0,
        }
    }
}
