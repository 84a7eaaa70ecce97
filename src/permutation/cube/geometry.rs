//! A cube in space. Its centre is the origin and a piece is two units wide, so all is whole numbers.

use crate::run::IndirectSort;

pub(super) type Vector = [i32; 3];

/// In the order of a facelet string, so that face `i` is opposite face `i + 3`.
pub(super) const FACES: [char; 6] = ['U', 'R', 'F', 'D', 'L', 'B'];
pub(super) const NORMALS: [Vector; 6] =
    [[0, 1, 0], [1, 0, 0], [0, 0, 1], [0, -1, 0], [-1, 0, 0], [0, 0, -1]];

pub(super) fn opposite(face: usize) -> usize {
    (face + 3) % 6
}

fn dot(a: Vector, b: Vector) -> i32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// A vector after a quarter turn, clockwise as seen from outside a face.
pub(super) fn turned(vector: Vector, face: usize) -> Vector {
    let (along, across) = (dot(NORMALS[face], vector), cross(vector, NORMALS[face]));
    [0, 1, 2].map(|axis| NORMALS[face][axis] * along + across[axis])
}

/// The face that a quarter turn about `axis` takes a face to.
pub(super) fn turned_face(face: usize, axis: usize) -> usize {
    let normal = turned(NORMALS[face], axis);
    NORMALS.iter().position(|&it| it == normal).expect("a turn maps faces to faces")
}

/// Neighbouring layers that turn together, counted from 1 at a face.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layers {
    pub face: usize,
    pub first: usize,
    pub last: usize,
}

impl Layers {
    /// All of them. The faces come in opposite pairs, each with its outer blocks first.
    pub fn all(side: usize) -> Vec<Self> {
        let mut all = Vec::new();
        for face in [0, 3, 1, 4, 2, 5] {
            for first in 1..=side {
                all.extend((first..=side).map(|last| Self { face, first, last }));
            }
        }
        all
    }

    /// The usual name: `R`, `Rw`, `3Rw`, `2R` or `2-3Rw`.
    pub fn name(self) -> String {
        let face = FACES[self.face];
        match (self.first, self.last) {
            (1, 1) => face.into(),
            (1, 2) => format!("{face}w"),
            (1, last) => format!("{last}{face}w"),
            (first, last) if first == last => format!("{last}{face}"),
            (first, last) => format!("{first}-{last}{face}w"),
        }
    }

    pub fn contains(self, slot: &Slot, side: usize) -> bool {
        let layer = (side as i32 + 1 - dot(NORMALS[self.face], slot.centre)) / 2;
        (self.first..=self.last).contains(&(layer as usize))
    }
}

/// The place of one piece.
pub(super) struct Slot {
    pub centre: Vector,
    /// Its stickers, each as a face and an index in a facelet string. Every move keeps their cyclic
    /// order, and the order itself where the piece cannot be twisted.
    pub stickers: Vec<(usize, usize)>,
}

/// The slots that moves and rotations mix, in the order of their first facelets.
pub(super) struct PieceSet {
    pub name: String,
    pub orientations: usize,
    pub slots: Vec<Slot>,
}

/// The corners, then the edges, then the centres.
pub(super) fn piece_sets(side: usize) -> Vec<PieceSet> {
    let mut slots = slots(side);
    slots.sort_indirect_by_key(|slot| {
        (3 - slot.stickers.len(), slot.stickers.len() == 2 && is_wing(slot))
    });
    let mut sets = Vec::<PieceSet>::new();
    while let Some(first) = slots.first() {
        let (kind, orientations) = match first.stickers.len() {
            3 => ("CORNERS", 3),
            2 if is_wing(first) => ("WINGS", 1),
            2 => ("EDGES", 2),
            _ => ("CENTERS", 1),
        };
        let name = match sets.iter().filter(|set| set.name.starts_with(kind)).count() {
            0 => kind.into(),
            earlier => format!("{kind}{}", earlier + 1),
        };
        let (orbit, members);
        orbit = rotations_of(first.centre);
        (members, slots) = slots.into_iter().partition(|slot| orbit.contains(&slot.centre));
        sets.push(PieceSet { name, orientations, slots: members });
    }
    sets
}

/// Whether an edge is off the middle. Such a piece shows its colours one way round in each slot.
fn is_wing(slot: &Slot) -> bool {
    !slot.centre.contains(&0)
}

fn rotations_of(vector: Vector) -> Vec<Vector> {
    let (mut orbit, mut next) = (vec![vector], 0);
    while let Some(&vector) = orbit.get(next) {
        for image in [turned(vector, 0), turned(vector, 1)] {
            if !orbit.contains(&image) {
                orbit.push(image);
            }
        }
        next += 1;
    }
    orbit
}

fn slots(side: usize) -> Vec<Slot> {
    let edge = side as i32 - 1;
    let mut slots = Vec::<Slot>::new();
    for facelet in 0..6 * side * side {
        let face = facelet / (side * side);
        let [down, right] = [facelet / side % side, facelet % side].map(|it| 2 * it as i32 - edge);
        let centre = [
            [right, edge, down],
            [edge, -down, -right],
            [right, -down, edge],
            [right, -edge, -down],
            [-edge, -down, right],
            [-right, -down, -edge],
        ][face];
        match slots.iter_mut().find(|slot| slot.centre == centre) {
            Some(slot) => slot.stickers.push((face, facelet)),
            None => slots.push(Slot { centre, stickers: vec![(face, facelet)] }),
        }
    }
    slots.iter_mut().for_each(order_stickers);
    slots
}

/// U or D comes first, and else F or B, so that orientations are the usual ones. A corner's and a
/// wing's stickers then go clockwise.
fn order_stickers(slot: &mut Slot) {
    slot.stickers.sort_indirect_by_key(|&(face, _)| [0, 2, 1][face % 3]);
    if let [(first, _), (second, _), ..] = slot.stickers[..]
        && dot(cross(NORMALS[first], NORMALS[second]), slot.centre) > 0
    {
        let last = slot.stickers.len() - 1;
        slot.stickers.swap(last - 1, last);
    }
}
