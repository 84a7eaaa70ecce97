//! Reads a cube from the colours of its stickers.

use super::geometry::{FACES, PieceSet, Slot, opposite, piece_sets};
use crate::permutation::definition::Definition;
use crate::permutation::error::ErrorKind;
use crate::permutation::transform::Transform;
use crate::run::IndirectSort;

/// A shorter line is never taken for a facelet string, however damaged. The 2x2x2 has 24.
const FEWEST_FACELETS: usize = 20;

/// Whether a line is meant as facelets, rightly or not. `UUUURRRR…` could be moves too, but a string
/// that has lost a sticker must not be answered as if it were.
pub(in crate::permutation) fn looks_like_facelets(definition: &Definition, line: &str) -> bool {
    let Some(side) = definition.cube_side else { return false };
    let colours = colours_of(line);
    let words = line.split_whitespace().count();
    let is_in_rows = line.split_whitespace().filter(|word| word.len() % side != 0).count() <= 1;
    let is_plain = colours.iter().all(char::is_ascii_alphanumeric);
    let has_long_words = colours.len() > 3 * words;
    if colours.len() < FEWEST_FACELETS || !is_plain || !(is_in_rows || has_long_words) {
        return false;
    }
    let mut palette = colours.clone();
    palette.sort_indirect();
    let counts: Vec<_> = palette.chunk_by(|a, b| a == b).map(<[char]>::len).collect();
    // So many moves would have more half turns than this, or a prime.
    let has_few_digits = colours.iter().filter(|c| c.is_ascii_digit()).count() <= 2;
    let is_moves = || definition.product(line).is_ok();
    counts == [side * side; 6]
        || (has_long_words && ((has_few_digits && counts.len() >= 5) || !is_moves()))
}

fn colours_of(text: &str) -> Vec<char> {
    text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_uppercase()).collect()
}

/// A transform that takes a solved cube to these facelets.
pub(in crate::permutation) fn read_facelets(
    definition: &Definition,
    text: &str,
) -> Result<Transform, ErrorKind> {
    let side = definition.cube_side.ok_or(ErrorKind::NotACube)?;
    let facelets = Facelets { side, colours: colours_of(text) };
    facelets.check_counts()?;
    let sets = piece_sets(side);
    let scheme = if side % 2 == 1 { facelets.centres()? } else { facelets.scheme(&sets[0])? };
    let (mut transform, mut first) = (definition.identity.clone(), 0);
    for set in &sets {
        let mut is_placed = vec![false; set.slots.len()];
        for (slot, arrival) in set.slots.iter().zip(&mut transform.0[first..]) {
            let (home, twist) = facelets.identify(slot, set, &scheme, &is_placed)?;
            is_placed[home] = true;
            (arrival.source, arrival.twist) = ((first + home) as u16, twist as u8);
        }
        first += set.slots.len();
    }
    Ok(transform)
}

struct Facelets {
    side: usize,
    colours: Vec<char>,
}

/// The colour that each face has when it is solved.
type Scheme = [char; 6];

impl Facelets {
    fn check_counts(&self) -> Result<(), ErrorKind> {
        let (each, found) = (self.side * self.side, self.colours.len());
        if found != 6 * each {
            return Err(ErrorKind::FaceletCount { expected: 6 * each, found });
        }
        if let Some(stray) = self.colours.iter().position(|c| !c.is_ascii_alphanumeric()) {
            return Err(self.blame([stray], "a colour must be a letter or a digit"));
        }
        // A colour that is nearly missing is a slip of the hand. Otherwise a piece will show the fault.
        let count = |colour| self.colours.iter().filter(|&&it| it == colour).count();
        match (0..found).find(|&facelet| 2 * count(self.colours[facelet]) < each) {
            Some(rare) => {
                Err(self.blame([rare], &format!("each of six colours needs {each} stickers")))
            }
            None => Ok(()),
        }
    }

    fn centres(&self) -> Result<Scheme, ErrorKind> {
        let each = self.side * self.side;
        let centres = [0, 1, 2, 3, 4, 5].map(|face| face * each + each / 2);
        let scheme = centres.map(|facelet| self.colours[facelet]);
        for (face, colour) in scheme.iter().enumerate() {
            if let Some(other) = scheme[..face].iter().position(|it| it == colour) {
                return Err(
                    self.blame([centres[other], centres[face]], "two centres have one colour")
                );
            }
        }
        Ok(scheme)
    }

    /// Without fixed centres, the DBL corner is taken to be solved. If it is damaged, any scheme that
    /// the most corners agree with shows that.
    fn scheme(&self, corners: &PieceSet) -> Result<Scheme, ErrorKind> {
        let is_dbl = |slot: &Slot| slot.stickers.iter().all(|&(face, _)| face >= 3);
        let unplaced = [false; 8];
        let fitting = |scheme: &Scheme| {
            let fits = |slot: &&Slot| self.identify(slot, corners, scheme, &unplaced).is_ok();
            corners.slots.iter().filter(fits).count()
        };
        let schemes = corners.slots.iter().map(|it| (self.scheme_at(it, corners), is_dbl(it)));
        let best = schemes.max_by_key(|(scheme, is_dbl)| (fitting(scheme), *is_dbl));
        best.map(|(scheme, _)| scheme).ok_or(ErrorKind::NotACube)
    }

    /// The scheme in which one corner is solved. Opposite colours are those that share no corner.
    fn scheme_at(&self, solved: &Slot, corners: &PieceSet) -> Scheme {
        let has = |slot: &Slot, colour| slot.stickers.iter().any(|it| self.colours[it.1] == colour);
        let mut scheme = [' '; 6];
        for &(face, facelet) in &solved.stickers {
            scheme[face] = self.colours[facelet];
            let shared = |&colour: &char| {
                corners.slots.iter().filter(|it| has(it, colour) && has(it, scheme[face])).count()
            };
            scheme[opposite(face)] = self.colours.iter().copied().min_by_key(shared).unwrap_or(' ');
        }
        scheme
    }

    /// The home of the piece in a slot, among those that are not placed, and its twist.
    fn identify(
        &self,
        slot: &Slot,
        set: &PieceSet,
        scheme: &Scheme,
        is_placed: &[bool],
    ) -> Result<(usize, usize), ErrorKind> {
        let shows = |&(home, twist): &(usize, usize)| {
            let seen = slot.stickers.iter().cycle().skip(twist);
            let mut pairs = set.slots[home].stickers.iter().zip(seen);
            pairs.all(|(&(face, _), &(_, facelet))| scheme[face] == self.colours[facelet])
        };
        let twists = |home| (0..set.orientations).map(move |twist| (home, twist));
        let fitting: Vec<_> = (0..set.slots.len()).flat_map(twists).filter(shows).collect();
        fitting.iter().copied().find(|&(home, _)| !is_placed[home]).ok_or_else(|| {
            let problem = if fitting.is_empty() {
                "no piece has these colours in this order"
            } else {
                "the cube has no more such pieces"
            };
            self.blame(slot.stickers.iter().map(|sticker| sticker.1), problem)
        })
    }

    fn blame(&self, facelets: impl IntoIterator<Item = usize>, problem: &str) -> ErrorKind {
        let each = self.side * self.side;
        let (mut names, mut colours) = (Vec::new(), String::new());
        for facelet in facelets {
            names.push(format!("{}{}", FACES[facelet / each], facelet % each + 1));
            colours.push(self.colours[facelet]);
        }
        let problem = format!("{problem} ({colours:?})");
        ErrorKind::BadFacelets { stickers: names.join(" "), problem }
    }
}
