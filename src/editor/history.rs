//! Undo and redo, as a list of whole states.

const MAX_STEPS: usize = 500;

pub struct History<T> {
    states: Vec<T>,
    current: usize,
    /// Grows with every step, forward or back.
    pub moves: u64,
}

impl<T: Clone + PartialEq> History<T> {
    pub fn new(state: T) -> Self {
        Self { states: vec![state], current: 0, moves: 0 }
    }

    /// Adds a step if `state` differs from the current one. Old steps are dropped, but never one that `must_stay`,
    /// which is also given the state that came after it.
    pub fn commit(&mut self, state: &T, must_stay: impl Fn(&T, &T) -> bool) {
        if self.states[self.current] == *state {
            // Equal states may still differ in what is not undone, such as having been saved.
            return self.states[self.current].clone_from(state);
        }
        self.moves += 1;
        self.states.truncate(self.current + 1);
        self.states.push(state.clone());
        let oldest_to_go = (0..self.states.len().saturating_sub(MAX_STEPS))
            .find(|&index| !must_stay(&self.states[index], &self.states[index + 1]));
        if let Some(index) = oldest_to_go {
            self.states.remove(index);
        }
        self.current = self.states.len() - 1;
    }

    /// Drops the past states that `is_dropped` picks.
    pub fn forget(&mut self, is_dropped: impl Fn(&T) -> bool) {
        let dropped = self.states.extract_if(..self.current, |state| is_dropped(state)).count();
        self.current -= dropped;
    }

    pub fn rewrite(&mut self, change: impl FnMut(&mut T)) {
        self.states.iter_mut().for_each(change);
    }

    /// Oldest first.
    pub fn past(&self) -> &[T] {
        &self.states[..self.current]
    }

    pub fn can_undo(&self) -> bool {
        self.current > 0
    }

    pub fn can_redo(&self) -> bool {
        self.current + 1 < self.states.len()
    }

    pub fn undo(&mut self) -> Option<&T> {
        (self.current, self.moves) = (self.current.checked_sub(1)?, self.moves + 1);
        self.states.get(self.current)
    }

    pub fn redo(&mut self) -> Option<&T> {
        self.can_redo().then(|| {
            (self.current, self.moves) = (self.current + 1, self.moves + 1);
            &self.states[self.current]
        })
    }
}
