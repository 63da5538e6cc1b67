//! The heaviest few of many.

/// Keeps at most twice `most` rows, so adding one is cheap on average.
pub struct Top<T, Weight = u64> {
    most: usize,
    rows: Vec<(Weight, T)>,
    /// Nothing this light can make the list any more.
    floor: Option<Weight>,
}

impl<T, Weight: Ord + Copy> Top<T, Weight> {
    pub fn new(most: usize) -> Self {
        Top {
            most,
            rows: Vec::new(),
            floor: None,
        }
    }

    /// `row` is only built if it might stay.
    pub fn offer(&mut self, weight: Weight, row: impl FnOnce() -> T) {
        if self.most == 0 || self.floor.is_some_and(|floor| weight <= floor) {
            return;
        }
        self.rows.push((weight, row()));
        if self.rows.len() >= self.most.saturating_mul(2) {
            self.trim();
            self.floor = self.rows.last().map(|(weight, _)| *weight);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        other
            .rows
            .into_iter()
            .for_each(|(weight, row)| self.offer(weight, || row));
    }

    /// Heaviest first.
    pub fn weights(&mut self) -> impl Iterator<Item = Weight> {
        self.trim();
        self.rows.iter().map(|(weight, _)| *weight)
    }

    /// Heaviest first.
    pub fn into_rows(mut self) -> impl Iterator<Item = T> {
        self.trim();
        self.rows.into_iter().map(|(_, row)| row)
    }

    fn trim(&mut self) {
        self.rows
            .sort_by_key(|(weight, _)| std::cmp::Reverse(*weight));
        self.rows.truncate(self.most);
    }
}
