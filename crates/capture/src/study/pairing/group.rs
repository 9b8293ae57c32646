//! Shares the rows of one entry out among its objects.

use std::collections::BTreeMap;

use phasescope_core::SpawnId;

use super::{Pair, Prospect, Suitor, WANDERING_REACH};

/// How many objects may give up their rows in turn, to make room for one.
const LONGEST_CHAIN: usize = 16;

/// The objects of one entry on one map.
pub(super) struct Group<'a> {
    suitors: Vec<Suitor<'a>>,
    holders: BTreeMap<SpawnId, Vec<usize>>,
}

impl<'a> Group<'a> {
    pub fn new(suitors: Vec<Suitor<'a>>) -> Self {
        Self {
            suitors,
            holders: BTreeMap::new(),
        }
    }

    /// From the surest kind of match to the loosest.
    pub fn pair(&mut self) {
        let all = 0..self.suitors.len();
        let perished = Vec::from_iter(self.suitors.iter().filter(|it| it.has_perished));
        let is_respawn = |suitor: &Suitor<'_>| {
            let is_near = |other: &Suitor<'_>| {
                other.visits[0].at.distance(suitor.visits[0].at) <= WANDERING_REACH
            };
            perished
                .iter()
                .any(|other| is_near(other) && suitor.may_succeed(other))
        };
        let firsts = Vec::from_iter(all.clone().filter(|&it| !is_respawn(&self.suitors[it])));
        let mut rest = Vec::from_iter(all);
        rest.sort_by_key(|&it| self.suitors[it].span());

        self.take_free(&firsts, |_, option| option.is_exact);
        rest.iter()
            .for_each(|&it| self.take_over(it, |option| option.is_exact));
        self.take_free(&rest, |_, option| option.is_exact);
        let strays: [fn(&Suitor<'_>, &Prospect) -> bool; 2] = [
            |suitor, option| !suitor.is_sudden && option.fits,
            |suitor, _| !suitor.is_sudden,
        ];
        self.take_free(&firsts, strays[0]);
        firsts
            .iter()
            .for_each(|&it| _ = self.make_room(it, strays[0], &mut Vec::new()));
        rest.iter()
            .for_each(|&it| self.take_over(it, |option| option.fits));
        self.take_free(&firsts, strays[1]);
        rest.iter().for_each(|&it| self.take_over(it, |_| true));
        for allows in strays {
            rest.iter()
                .for_each(|&it| _ = self.make_room(it, allows, &mut Vec::new()));
        }
        rest.iter().for_each(|&it| self.succeed(it));
        self.take_free(&rest, |suitor, option| {
            option.fits && option.is_mover && !suitor.object.is_fresh
        });
    }

    fn take(&mut self, suitor: usize, option: usize) {
        let own = &mut self.suitors[suitor];
        if let Some(old) = own.taken.replace(option) {
            self.holders.remove(&own.options[old].row);
        }
        self.holders
            .entry(own.options[option].row)
            .or_default()
            .push(suitor);
    }

    /// Gives out the rows that nobody has, the best pairs first.
    fn take_free(&mut self, suitors: &[usize], allows: fn(&Suitor<'_>, &Prospect) -> bool) {
        let mut edges = Vec::new();
        for (&index, suitor) in suitors.iter().map(|it| (it, &self.suitors[*it])) {
            let allowed = suitor
                .options
                .iter()
                .enumerate()
                .filter(|(_, it)| allows(suitor, it));
            edges.extend(allowed.map(|(at, it)| ((it.rank(), index, it.row), at)));
        }
        edges.sort_unstable();
        for ((.., suitor, row), option) in edges {
            if self.suitors[suitor].taken.is_none() && !self.holders.contains_key(&row) {
                self.take(suitor, option);
            }
        }
    }

    /// One row has several guids in turn, since each respawn gets a new one.
    fn take_over(&mut self, index: usize, allows: fn(&Prospect) -> bool) {
        let suitor = &self.suitors[index];
        let merit = |option: &Prospect| {
            let holders = self
                .holders
                .get(&option.row)?
                .iter()
                .map(|&it| &self.suitors[it]);
            let (start, end) = suitor.span();
            let is_apart = holders
                .clone()
                .all(|it| it.span().1 <= start || end <= it.span().0);
            let is_heir = holders.clone().any(|it| suitor.may_succeed(it));
            let has_strayed = option.is_mover
                && !suitor.is_sudden
                && holders.clone().any(|it| it.shares_a_shift(suitor));
            (is_apart && (is_heir || option.is_exact || has_strayed)).then_some(!is_heir)
        };
        let options = suitor
            .options
            .iter()
            .enumerate()
            .filter(|(_, it)| allows(it));
        let best = options
            .filter_map(|(at, option)| Some((merit(option)?, at)))
            .min();
        let has_free = || {
            suitor
                .options
                .iter()
                .any(|it| allows(it) && !self.holders.contains_key(&it.row))
        };
        if let Some((is_stranger, option)) = best.filter(|_| suitor.taken.is_none())
            && !(is_stranger && has_free())
        {
            self.take(index, option);
        }
    }

    /// What was killed out of sight, or in another phase, comes back under a new guid too.
    fn succeed(&mut self, index: usize) {
        let suitor = &self.suitors[index];
        let is_vacant = |option: &Prospect| {
            let mut holders = self
                .holders
                .get(&option.row)
                .into_iter()
                .flatten()
                .map(|&it| &self.suitors[it]);
            let is_over = holders.clone().all(|it| it.span().1 <= suitor.span().0);
            is_over && (holders.any(|it| it.has_perished) || option.fits && !suitor.is_sudden)
        };
        if let Some(option) = suitor
            .options
            .iter()
            .position(is_vacant)
            .filter(|_| suitor.taken.is_none())
        {
            self.take(index, option);
        }
    }

    /// Finds a row for a stray by moving other strays on to theirs.
    fn make_room(
        &mut self,
        index: usize,
        allows: fn(&Suitor<'_>, &Prospect) -> bool,
        tried: &mut Vec<SpawnId>,
    ) -> bool {
        if tried.is_empty() && self.suitors[index].taken.is_some() {
            return true;
        }
        for at in 0..self.suitors[index].options.len() {
            let option = self.suitors[index].options[at];
            // One that stands on its row gives it up only for a twin.
            let is_allowed = match self.chosen(index).filter(|own| own.is_exact) {
                Some(own) => option.rank() <= own.rank() || option.is_exact && option.fits,
                None => allows(&self.suitors[index], &option),
            };
            if !is_allowed || tried.contains(&option.row) || tried.len() > LONGEST_CHAIN {
                continue;
            }
            tried.push(option.row);
            let is_free = match self.holders.get(&option.row).map(Vec::as_slice) {
                None => true,
                Some(&[holder]) => holder != index && self.make_room(holder, allows, tried),
                Some(_) => false,
            };
            if is_free {
                self.take(index, at);
                return true;
            }
        }
        false
    }

    fn chosen(&self, suitor: usize) -> Option<&Prospect> {
        let suitor = &self.suitors[suitor];
        suitor.options.get(suitor.taken?)
    }

    /// Twins need no rivals if each has an object and those `are_ordered`.
    pub fn pairs(&self, are_ordered: bool) -> impl Iterator<Item = (u32, Pair)> {
        (0..self.suitors.len()).filter_map(move |index| {
            let (suitor, own) = (&self.suitors[index], self.chosen(index)?);
            let others = suitor
                .options
                .iter()
                .filter(|it| it.row != own.row && it.fits >= own.fits);
            let holders = |it: &Prospect| self.holders.get(&it.row).into_iter().flatten();
            let is_settled = |it: &Prospect| {
                holders(it).any(|&other| self.chosen(other).is_some_and(|it| it.is_exact))
            };
            let mut rivals = Vec::from_iter(others.filter(|it| match own.is_exact {
                true => it.is_exact && it.gap <= own.gap,
                false => {
                    !is_settled(it) || holders(it).any(|&other| self.suitors[other].has_perished)
                }
            }));
            if own.is_exact && are_ordered && rivals.iter().all(|it| is_settled(it)) {
                rivals.clear();
            }
            Some((
                suitor.index,
                Pair {
                    row: own.row,
                    rivals: rivals.iter().map(|it| it.row).collect(),
                },
            ))
        })
    }
}
