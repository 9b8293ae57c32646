//! Builds phase shifts: from a spawn's three columns, and from the phases that a player holds.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::Realm;
use crate::behaviour::PhaseModel;
use crate::shift::flag;
use crate::world::{GroupMember, Origin, Table};
use crate::{DEFAULT_PHASE, GroupId, PhaseId, PhaseKind, PhaseShift, SightRule};

pub(super) type Groups = BTreeMap<GroupId, Vec<GroupMember>>;

const USE_ALWAYS_VISIBLE: u32 = 1;
const USE_INVERSE: u32 = 2;

impl Realm {
    /// The members of a phase group, or `None` when no loaded table can tell.
    pub fn group(&self, group: GroupId) -> Option<&[GroupMember]> {
        let complete =
            [Table::ServerGroups, Table::ClientGroups].map(|table| self.world.has_all(table));
        let known_empty = group.0 == 0 || complete.contains(&true);
        self.groups
            .get(&group)
            .map(Vec::as_slice)
            .or(known_empty.then_some(&[]))
    }

    /// The version of the visibility test that the server runs.
    pub fn sight_rule(&self) -> SightRule {
        match self.behaviour().phases {
            PhaseModel::List | PhaseModel::Mask => SightRule::Firelands,
            PhaseModel::Set => SightRule::Trinity,
        }
    }

    /// The shift of a creature or game object with these columns.
    ///
    /// `None` when it depends on a group whose members are not loaded.
    pub fn spawn_shift(
        &self,
        use_flags: u32,
        phase: PhaseId,
        group: GroupId,
    ) -> Option<PhaseShift> {
        if self.behaviour().phases != PhaseModel::Set {
            return self.column_shift(use_flags, phase, group);
        }
        let conflicting = use_flags & USE_ALWAYS_VISIBLE != 0;
        let use_flags = if conflicting {
            use_flags & !USE_INVERSE
        } else {
            use_flags
        };
        let group = if phase.0 == 0 { group } else { GroupId(0) };
        let rules = self.behaviour().shifts;
        let is_cleared = rules.clears_unknown_phase && self.lacks_phase(phase);
        let mut shift = self.column_shift(
            use_flags,
            if is_cleared { PhaseId(0) } else { phase },
            group,
        )?;
        if rules.has_personal_spawns
            && group.0 != 0
            && shift.phases.iter().any(|one| one.1 == PhaseKind::Personal)
        {
            // A group gives them no owner, and so they are never shared with a player, who is one.
            shift.owner = u64::MAX;
        }
        Some(shift)
    }

    /// Whether a phase's flags are not loaded, on a server where it could well be cosmetic.
    #[doc(hidden)]
    pub fn may_be_cosmetic(&self, phase: PhaseId) -> bool {
        self.behaviour().shifts.has_many_cosmetic
            && phase != DEFAULT_PHASE
            && !self.world.has_all(Table::Phases)
            && !self.world.phases.contains_key(&phase)
    }

    /// The `disables` row that turns a phase's `phase_area` rows off.
    #[doc(hidden)]
    pub fn disabled_phase(&self, phase: PhaseId) -> Option<Origin> {
        let row = self.world.extras.disabled_phases.get(&phase).copied();
        row.filter(|_| self.behaviour().shifts.reads_disables)
    }

    /// As [`Realm::spawn_shift`], without the loader's clean-up: the shift of an area trigger.
    pub fn column_shift(
        &self,
        use_flags: u32,
        phase: PhaseId,
        group: GroupId,
    ) -> Option<PhaseShift> {
        let phases = match PhaseId(phase.0 & 0xFFFF) {
            PhaseId(0) => self.ordered(self.group(group)?.iter().map(|member| member.phase)),
            phase => self.ordered([phase]),
        };
        let mut shift = PhaseShift::new(0, phases);
        if use_flags & USE_ALWAYS_VISIBLE != 0 {
            shift.flags |= flag::ALWAYS_VISIBLE | flag::UNPHASED;
        }
        if use_flags & USE_INVERSE != 0 {
            shift.flags |= flag::INVERSE;
        }
        if shift.phases.is_empty() || shift.holds(DEFAULT_PHASE) {
            shift.flags |= unphased_flag(shift.flags);
        }
        Some(shift)
    }

    /// The shift of someone who holds `phases`. `kept` has the flags that outlive a rebuild:
    /// always visible and inverse.
    pub fn held_shift(&self, phases: impl IntoIterator<Item = PhaseId>, kept: u32) -> PhaseShift {
        let kept = kept & (flag::ALWAYS_VISIBLE | flag::INVERSE);
        let mut shift = PhaseShift::new(kept, self.ordered(phases));
        let mut cosmetic = shift
            .phases
            .iter()
            .map(|&(_, kind)| kind == PhaseKind::Cosmetic);
        let unphased = match self.behaviour().phases {
            PhaseModel::List => shift.ids().all(|phase| phase == DEFAULT_PHASE),
            PhaseModel::Set => shift.holds(DEFAULT_PHASE) || cosmetic.clone().all(|is| is),
            PhaseModel::Mask => false,
        };
        if cosmetic.any(|is| is) {
            shift.flags |= flag::NO_COSMETIC;
        }
        if unphased {
            shift.flags |= unphased_flag(kept);
        }
        if self.behaviour().phases == PhaseModel::Mask && shift.phases.is_empty() {
            shift.phases.push((self.default_phase(), PhaseKind::Normal));
        }
        shift
    }

    /// The shift of a mask that a script sets. Unlike the loaders, it leaves 0 as it is.
    pub(crate) fn masked_shift(&self, mask: u32) -> PhaseShift {
        PhaseShift::new(0, self.ordered(crate::mask_phases(mask)))
    }

    /// The phase of the ordinary world: 169, or bit 1 of a mask.
    pub fn default_phase(&self) -> PhaseId {
        if self.behaviour().phases == PhaseModel::Mask {
            PhaseId(1)
        } else {
            DEFAULT_PHASE
        }
    }

    /// Phases with their kinds, in the order that the server keeps them, without repeats.
    fn ordered(&self, phases: impl IntoIterator<Item = PhaseId>) -> Vec<(PhaseId, PhaseKind)> {
        let mut ordered: Vec<(PhaseId, PhaseKind)> = Vec::new();
        for phase in phases {
            let listed = self
                .world
                .phases
                .get(&phase)
                .filter(|_| self.behaviour().phases == PhaseModel::Set);
            let entry = (
                phase,
                PhaseKind::from_flags(listed.map_or(0, |phase| phase.flags)),
            );
            if !ordered.contains(&entry) {
                ordered.push(entry);
            }
        }
        if self.behaviour().phases != PhaseModel::List {
            ordered.sort_unstable();
        }
        ordered
    }

    /// Each server reads one of the two tables. They hold the same rows, so the other stands in.
    pub(super) fn load_groups(&mut self) {
        let world = self.world.clone();
        let from_sql = match self.behaviour().phases {
            PhaseModel::List => world.has(Table::ServerGroups),
            PhaseModel::Set | PhaseModel::Mask => !world.has(Table::ClientGroups),
        };
        for member in if from_sql {
            &world.server_groups
        } else {
            &world.client_groups
        } {
            let refused =
                self.behaviour().phases != PhaseModel::List && self.lacks_phase(member.phase);
            if member.phase.0 != 0 && member.group.0 != 0 && !refused {
                self.groups.entry(member.group).or_default().push(*member);
            }
        }
    }
}

fn unphased_flag(flags: u32) -> u32 {
    if flags & flag::INVERSE != 0 {
        flag::INVERSE_UNPHASED
    } else {
        flag::UNPHASED
    }
}
