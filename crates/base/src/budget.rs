//! A bound on the work of one evaluation. `limits` gives the sizes, and what a step is for each language.

#[derive(Clone, Copy)]
pub struct Budget {
    limit: usize,
    spent: usize,
}

impl Budget {
    pub const fn new(limit: usize) -> Budget {
        Budget { limit, spent: 0 }
    }

    /// Pays for some work, and says whether the budget covers it. Once it has said no, it always does.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.spent = self.spent.saturating_add(steps);
        !self.is_exhausted()
    }

    pub fn is_exhausted(&self) -> bool {
        self.spent > self.limit
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    /// Adds a share of `reserve`, which pays for it, unless this one has said no already.
    pub fn draw_on(&mut self, reserve: &mut Budget, steps: usize) {
        let granted = if self.is_exhausted() { 0 } else { reserve.share(steps).limit };
        reserve.spend(granted);
        self.limit += granted;
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    /// A budget for one part of the work: `limit`, or what is left of this one. The caller pays for what it spent.
    pub fn share(&self, limit: usize) -> Budget {
        Budget::new(limit.min(self.limit.saturating_sub(self.spent)))
    }
}

#[cfg(test)]
mod tests {
    use super::Budget;

    #[test]
    fn covers_its_limit_and_never_recovers() {
        let mut budget = Budget::new(10);
        assert!(budget.spend(10));
        assert!(!budget.spend(usize::MAX));
        assert!(!budget.spend(0));
    }

    #[test]
    fn a_share_is_at_most_what_is_left() {
        let mut budget = Budget::new(10);
        budget.spend(7);
        assert!(budget.share(5).spend(3));
        assert!(!budget.share(5).spend(4));
        assert!(!budget.share(2).spend(3));
    }
}
