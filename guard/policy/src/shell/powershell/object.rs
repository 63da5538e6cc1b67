//! What is known of a PowerShell value.

use crate::shell::value::{Piece, Value, WordCount};

#[derive(Clone, Debug, Default)]
pub enum Object {
    #[default]
    Unknown,
    Number,
    /// These strings, in order.
    Strings(Vec<Value>),
    /// Any number of files and folders, whose paths have these shapes.
    Files(Vec<Value>),
    /// A table or list that the script made. Changing it changes nothing else.
    Collection,
}

impl Object {
    pub fn string(value: Value) -> Object {
        Object::Strings(vec![value])
    }

    pub fn lines() -> Object {
        Object::string(Value::unknown_words())
    }

    /// The text, when this is exactly one string.
    pub fn as_string(&self) -> Option<&Value> {
        match self {
            Object::Strings(values) if values.len() == 1 && values[0].count == WordCount::One => {
                values.first()
            }
            _ => None,
        }
    }

    /// As it reads inside a string.
    pub fn spelled(&self) -> Value {
        match self {
            Object::Number => Value::of(Piece::Number),
            Object::Strings(values) if values.is_empty() => Value::default(),
            other => other.as_string().cloned().unwrap_or_else(Value::unknown),
        }
    }

    /// As a command's arguments.
    pub fn values(&self) -> Vec<Value> {
        match self {
            Object::Number => vec![self.spelled()],
            Object::Strings(values) => values.clone(),
            // As text, a file may be its name alone, which then means a file in the working folder.
            Object::Unknown | Object::Collection | Object::Files(_) => vec![Value::unknown_words()],
        }
    }

    /// The paths that it stands for in a pipe.
    pub fn paths(&self) -> Vec<Value> {
        match self {
            Object::Files(shapes) => shapes.clone(),
            other => other.values(),
        }
    }

    /// What is known of any part of it, in any order.
    pub fn any_part(&self) -> Object {
        match self {
            Object::Strings(values) => Object::Strings(
                values
                    .iter()
                    .map(|it| it.clone().counted(WordCount::Any))
                    .collect(),
            ),
            Object::Files(_) => self.clone(),
            Object::Unknown | Object::Number | Object::Collection => Object::Unknown,
        }
    }

    /// What a loop's variable holds in each turn that is worth judging apart.
    pub fn turns(&self) -> Vec<Object> {
        match self {
            Object::Strings(values) if !values.is_empty() => values
                .iter()
                .map(|value| Object::string(value.clone().counted(WordCount::One)))
                .collect(),
            Object::Files(_) => vec![self.clone()],
            _ => vec![Object::Unknown],
        }
    }

    /// One after another, as in a list.
    pub fn sequence(mut objects: Vec<Object>) -> Object {
        if objects.len() == 1 {
            return objects.remove(0);
        }
        let strings = objects.into_iter().map(|it| {
            if let Object::Strings(values) = it {
                Some(values)
            } else {
                None
            }
        });
        strings
            .collect::<Option<Vec<_>>>()
            .map_or(Object::Unknown, |values| Object::Strings(values.concat()))
    }

    /// Roughly the bytes it takes to copy.
    pub fn size(&self) -> usize {
        match self {
            Object::Strings(values) | Object::Files(values) => {
                values.iter().map(|value| value.size() + 8).sum()
            }
            Object::Unknown | Object::Number | Object::Collection => 0,
        }
    }
}
