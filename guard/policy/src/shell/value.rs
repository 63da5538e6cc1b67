//! An argument, as far as it can be known before the command runs.

/// One stretch of a [`Value`]: known text, or a description of what could stand there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// A glob's `*`.
    AnyRun,
    /// A glob's `?`, or a class.
    AnyCharacter,
    /// Any number of folders, hidden ones too, as a search finds them. It stands between two
    /// slashes.
    AnyDepth,
    /// Digits, or nothing.
    Number,
    /// A path or user name that the command did not choose, such as `$TMPDIR`. It may be empty, and
    /// is never a flag.
    Folder,
    /// Any text at all.
    Unknown,
}

/// How many arguments a value turns into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WordCount {
    #[default]
    One,
    OneOrMore,
    /// Any number. With none, every later argument moves up one position.
    Any,
}

/// An argument as a sequence of known and unknown pieces. `"$DIR"/*.log` is an unknown piece, the
/// text `/`, a wildcard and the text `.log`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Value {
    /// A text piece is never empty, and never next to another text piece.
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

    /// Exactly one argument, of which nothing is known.
    pub fn unknown() -> Value {
        Value::of(Piece::Unknown)
    }

    /// Any number of arguments, of which nothing is known.
    pub fn unknown_words() -> Value {
        Value::unknown().counted(WordCount::Any)
    }

    /// The same pieces, standing for `count` arguments.
    pub fn counted(self, count: WordCount) -> Value {
        Value { count, ..self }
    }

    /// Appends known text.
    pub fn then_text(mut self, text: &str) -> Value {
        match self.pieces.last_mut() {
            Some(Piece::Text(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.pieces.push(Piece::Text(text.into())),
        }
        self
    }

    /// Appends one piece.
    pub fn then(mut self, piece: &Piece) -> Value {
        if let Piece::Text(text) = piece {
            return self.then_text(text);
        }
        self.pieces.push(piece.clone());
        self
    }

    /// Appends the pieces of `other`, and ignores its count.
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

    /// Whether the value is certainly `text`.
    pub fn is(&self, text: &str) -> bool {
        self.literal() == Some(text)
    }

    /// Whether any of its text is known, so that it cannot be empty.
    pub fn has_text(&self) -> bool {
        self.pieces
            .iter()
            .any(|piece| matches!(piece, Piece::Text(_)))
    }

    /// The text that the value is known to start with, which may be empty.
    pub fn head(&self) -> &str {
        match self.pieces.first() {
            Some(Piece::Text(text)) => text,
            _ => "",
        }
    }

    /// What follows the first `length` bytes of the [head](Self::head).
    pub fn after(&self, length: usize) -> Value {
        let head = self.head();
        let head_pieces = usize::from(!head.is_empty());
        let later_pieces = self.pieces.iter().skip(head_pieces);
        later_pieces.fold(Value::text(&head[length..]), Value::then)
    }

    /// Whether the value could turn out to start with `-`.
    pub fn could_be_flag(&self) -> bool {
        // A folder or a number may be empty, so the piece after it could come first.
        let first_certain = self
            .pieces
            .iter()
            .find(|piece| !matches!(piece, Piece::Folder | Piece::Number));
        match first_certain {
            // The result of arithmetic can be negative.
            Some(Piece::Text(text)) => text.starts_with('-') || self.has_number_before_text(),
            Some(_) => true,
            None => false,
        }
    }

    fn has_number_before_text(&self) -> bool {
        self.pieces
            .iter()
            .take_while(|piece| !matches!(piece, Piece::Text(_)))
            .any(|piece| *piece == Piece::Number)
    }

    /// Whether it could turn out to be `word`. Only the two ends are compared, so this errs towards
    /// yes.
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

    /// Whether the value holds only digits, so that a shell's arithmetic cannot find a variable's
    /// name in it.
    pub fn is_number(&self) -> bool {
        self.pieces.iter().all(|piece| match piece {
            Piece::Text(text) => text.bytes().all(|byte| byte.is_ascii_digit()),
            other => *other == Piece::Number,
        })
    }

    /// Puts `filling` wherever the known text holds `marker`, as `find -exec` does with `{}`.
    pub fn replacing(&self, marker: &str, filling: &Value) -> Value {
        let mut replaced = Value::default();
        for piece in &self.pieces {
            let Piece::Text(text) = piece else {
                replaced = replaced.then(piece);
                continue;
            };
            for (index, between) in text.split(marker).enumerate() {
                if index > 0 {
                    replaced = replaced.then_all(filling);
                }
                replaced = replaced.then_text(between);
            }
        }
        replaced.counted(self.count)
    }

    /// The value as text, with `gap` in place of each piece that is not known.
    pub fn spelled_with(&self, gap: &str) -> String {
        self.pieces
            .iter()
            .map(|piece| match piece {
                Piece::Text(text) => text,
                _ => gap,
            })
            .collect()
    }

    /// Roughly how many bytes a copy takes, for charging against the limit on work.
    pub fn size(&self) -> usize {
        self.pieces
            .iter()
            .map(|piece| match piece {
                Piece::Text(text) => text.len() + 8,
                _ => 8,
            })
            .sum()
    }
}
