//! The fields of every wanted packet but the update.

use phasescope_core::{AreaId, MapId, PhaseId, Point, QuestId};

use super::line::Line;
use crate::Shift;
use crate::read::message::{CATACLYSM, Guid, Kind, Message, Sort, point};
use crate::read::recorder::Recorder;

/// No packet lists more phases, maps or auras.
const MOST_LISTED: usize = 4096;

#[derive(Default)]
pub(super) struct Small {
    guid: Option<Guid>,
    map: Option<u32>,
    at: Option<Point>,
    axes: [Option<f32>; 3],
    /// The zone and then the area, whatever the build calls them. Or a quest, or a mask.
    ids: Vec<u32>,
    shift: Shift,
    /// Whether all auras are listed, or the object died.
    is_marked: bool,
    slots: Vec<(u32, u32)>,
}

impl Small {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Returns whether more of the packet is wanted.
    pub fn read(&mut self, kind: Kind, line: &Line<'_>) -> bool {
        let ids = line.number().into_iter();
        match (kind, &*line.label) {
            (_, b"guid" | b"moverguid" | b"unitguid" | b"client") => {
                // Only a player's guid is looked into, and it has no entry.
                let guid = *self.guid.get_or_insert_with(|| line.guid(32));
                let is_aura = matches!(kind, Kind::Aura | Kind::AllAuras);
                return kind != Kind::Spline && (!is_aura || guid.sort == Sort::Player);
            }
            (_, b"map" | b"mapid") => self.map = self.map.or(line.number()),
            (_, b"position" | b"pos") => {
                self.at = self.at.or_else(|| Some(line.place()?.0));
                return kind != Kind::Move;
            }
            (Kind::NewWorld, &[axis @ b'x'..=b'z']) => {
                self.axes[usize::from(axis - b'x')] = line.float()
            }
            (Kind::Zone, b"zoneid" | b"areaid" | b"subareaid")
            | (Kind::Rewarded, b"questid")
            | (Kind::Phases, b"phasemask") => self.ids.extend(ids),
            (Kind::Phases, b"id" | b"phaseid") => self.shift.phases.extend(ids.map(PhaseId)),
            (Kind::Phases, b"visiblemapid" | b"activeterrainswap") => {
                self.shift.visible_maps.extend(ids.map(MapId))
            }
            (Kind::Phases, b"phaseshiftflags" | b"uint32") => self.shift.flags = line.number(),
            (Kind::Phases, b"phaseshiftcount" | b"phasescount") => self.is_marked = true,
            (Kind::Destroy, b"despawnanimation") | (Kind::Aura, b"updateall") => {
                self.is_marked = line.is_true()
            }
            (Kind::Aura | Kind::AllAuras, b"slot") => self.slots.extend(ids.map(|slot| (slot, 0))),
            (Kind::Aura | Kind::AllAuras, b"spellid") if line.group.is_empty() => {
                if let Some(slot) = self.slots.last_mut() {
                    slot.1 = line.number().unwrap_or(0);
                }
            }
            _ => {}
        }
        let Shift {
            phases,
            visible_maps,
            ..
        } = &self.shift;
        self.ids.len() + self.slots.len() + phases.len() + visible_maps.len() < MOST_LISTED
    }

    pub fn finish(&mut self, kind: Kind, recorder: &mut Recorder) {
        let is_swapped = recorder.capture.build == Some(CATACLYSM);
        if let [Some(x), Some(y), Some(z)] = self.axes {
            // For this build the parser has the labels of y and z the wrong way round.
            self.at = if is_swapped {
                point(x, z, y)
            } else {
                point(x, y, z)
            };
        }
        match (kind, self.guid, self.map) {
            (Kind::Destroy, Some(guid), _) if self.is_marked => recorder.hear(Message::Died(guid)),
            (Kind::Zone, _, Some(map)) => recorder.hear(Message::Map(MapId(map))),
            (Kind::Phases, ..) if !self.ids.is_empty() => recorder.capture.uses_masks = Some(true),
            (Kind::Phases, ..) if self.is_marked => recorder.capture.uses_masks = Some(false),
            _ => {}
        }
        match self.message(kind) {
            Some(message) => recorder.hear(message),
            None => recorder.fail(
                kind,
                "the parser printed none of the fields that are needed",
            ),
        }
    }

    fn message(&mut self, kind: Kind) -> Option<Message<'_>> {
        let (guid, first) = (self.guid, self.ids.first().copied());
        Some(match kind {
            Kind::Login => Message::Login(guid?),
            Kind::Logout => Message::Logout,
            Kind::Verify => Message::Verify(MapId(self.map?), self.at?),
            Kind::NewWorld => Message::NewWorld(MapId(self.map?), self.at?),
            Kind::Zone => Message::Zone(AreaId(first?), AreaId(*self.ids.get(1).unwrap_or(&0))),
            Kind::Phases => {
                let is_told = self.is_marked || self.shift != Shift::default();
                let listed = is_told.then(|| std::mem::take(&mut self.shift));
                Message::Phases(
                    first.map(Shift::of_mask).or(listed)?,
                    guid.unwrap_or_default(),
                )
            }
            Kind::Destroy => Message::Gone(guid?),
            Kind::Teleport => Message::Teleport(guid?, self.at?),
            Kind::Move => Message::Move(guid.unwrap_or_default(), self.at?),
            Kind::Spline => Message::Spline(guid?),
            Kind::Aura => Message::Auras(guid?, self.is_marked, &self.slots),
            Kind::AllAuras => Message::Auras(guid?, true, &self.slots),
            Kind::Rewarded => Message::Rewarded(QuestId(first?)),
            Kind::Update | Kind::RewardedList => return None,
        })
    }
}
