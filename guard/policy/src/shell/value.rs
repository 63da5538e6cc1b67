//! An argument, as far as it can be known before the command runs.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// A glob's `*`.
    AnyRun,
    /// A glob's `?`, or a class.
    AnyCharacter,
    /// Any number of folders, hidden ones too, as a search finds them. It stands between two slashes.
    AnyDepth,
    /// Digits, or nothing.
    Number,
    /// A path or user name that the command did not choose, such as `$TMPDIR`, or nothing. It is no flag.
    Folder,
    Unknown,
}

/// How many arguments a value turns into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WordCount {
    #[default]
    One,
    OneOrMore,
    /// Perhaps none, which shifts every argument after it.
    Any,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Value {
    /// Text is never empty, and never next to text.
    pieces: Vec<Piece>,
    pub count: WordCount,
}

impl Value {
    pub fn text(text: &str) -> Value {
        Value::default().then_text(text)
    }

    pub fn of(piece: Piece) -> Value {
        Value::default().then(&piece)
    }

    pub fn unknown() -> Value {
        Value::of(Piece::Unknown)
    }

    /// Any arguments at all.
    pub fn unknown_words() -> Value {
        Value::unknown().counted(WordCount::Any)
    }

    pub fn counted(self, count: WordCount) -> Value {
        Value { count, ..self }
    }

    pub fn then_text(mut self, text: &str) -> Value {
        match self.pieces.last_mut() {
            Some(Piece::Text(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.pieces.push(Piece::Text(text.into())),
        }
        self
    }

    pub fn then(mut self, piece: &Piece) -> Value {
        if let Piece::Text(text) = piece {
            return self.then_text(text);
        }
        self.pieces.push(piece.clone());
        self
    }

    pub fn then_all(self, other: &Value) -> Value {
        other.pieces.iter().fold(self, Value::then)
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The whole text, when all of it is known.
    pub fn literal(&self) -> Option<&str> {
        match self.pieces.as_slice() {
            [] => Some(""),
            [Piece::Text(text)] => Some(text),
            _ => None,
        }
    }

    pub fn is(&self, text: &str) -> bool {
        self.literal() == Some(text)
    }

    /// The text that it is known to start with.
    pub fn head(&self) -> &str {
        match self.pieces.first() {
            Some(Piece::Text(text)) => text,
            _ => "",
        }
    }

    /// What follows the first `length` bytes of the [head](Self::head).
    pub fn after(&self, length: usize) -> Value {
        let rest = self
            .pieces
            .iter()
            .skip(usize::from(!self.head().is_empty()));
        rest.fold(Value::text(&self.head()[length..]), Value::then)
    }

    pub fn could_be_flag(&self) -> bool {
        match self
            .pieces
            .iter()
            .find(|piece| !matches!(piece, Piece::Folder | Piece::Number))
        {
            // A sum can be negative.
            Some(Piece::Text(text)) => {
                text.starts_with('-') || self.unknown_start().contains(&Piece::Number)
            }
            Some(_) => true,
            None => false,
        }
    }

    fn unknown_start(&self) -> &[Piece] {
        &self.pieces[..self
            .pieces
            .iter()
            .take_while(|piece| !matches!(piece, Piece::Text(_)))
            .count()]
    }

    /// Whether it could turn out to be `word`. Only the two ends are compared, so this errs towards yes.
    pub fn could_be(&self, word: &str) -> bool {
        match (self.literal(), self.pieces.last()) {
            (Some(text), _) => text == word,
            _ if word.starts_with('-') && !self.could_be_flag() => false,
            (None, Some(Piece::Text(tail))) => {
                word.starts_with(self.head()) && word.ends_with(tail.as_str())
            }
            (None, _) => word.starts_with(self.head()),
        }
    }

    /// Whether it could turn out to start with `start`. This errs towards yes.
    pub fn could_start_with(&self, start: &str) -> bool {
        self.head().starts_with(start)
            || (self.literal().is_none() && start.starts_with(self.head()))
    }

    /// Whether a shell could do arithmetic on it without reading a variable's name into it.
    pub fn is_number(&self) -> bool {
        self.pieces.iter().all(|piece| match piece {
            Piece::Text(text) => text.bytes().all(|byte| byte.is_ascii_digit()),
            other => *other == Piece::Number,
        })
    }

    /// With `filling` wherever the text holds `marker`, as `find -exec` treats `{}`.
    pub fn replacing(&self, marker: &str, filling: &Value) -> Value {
        let replace = |value: Value, piece: &Piece| match piece {
            Piece::Text(text) => {
                text.split(marker)
                    .enumerate()
                    .fold(value, |value, (index, between)| {
                        if index == 0 {
                            value.then_text(between)
                        } else {
                            value.then_all(filling).then_text(between)
                        }
                    })
            }
            other => value.then(other),
        };
        self.pieces
            .iter()
            .fold(Value::default(), replace)
            .counted(self.count)
    }

    /// As text, with `gap` for each piece that is not known.
    pub fn spelled_with(&self, gap: &str) -> String {
        self.pieces
            .iter()
            .map(|piece| {
                if let Piece::Text(text) = piece {
                    text
                } else {
                    gap
                }
            })
            .collect()
    }

    /// Roughly the bytes it takes to copy.
    pub fn size(&self) -> usize {
        self.pieces
            .iter()
            .map(|piece| {
                if let Piece::Text(text) = piece {
                    text.len() + 8
                } else {
                    8
                }
            })
            .sum()
    }
}
