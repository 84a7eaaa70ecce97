//! The rotations of a puzzle, and what they do to its moves.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use crate::permutation::compiled::CompiledPuzzle;
use crate::permutation::definition::Role;
use crate::permutation::ranking::MoveSymmetry;
use crate::permutation::transform::Transform;
use crate::run::IndirectSort;

/// The symmetries of an icosahedron. No larger group is listed.
const LARGEST_GROUP: usize = 120;

/// The products of the definition's rotations that map the searched moves to themselves, each with
/// that map. The identity comes first.
pub(in crate::permutation) fn rotations(puzzle: &CompiledPuzzle) -> Vec<(Transform, MoveSymmetry)> {
    let (definition, turns) = (&puzzle.definition, &puzzle.turns.list);
    let rotations = definition.families.iter().filter(|family| family.role == Role::Rotation);
    let rotations: Vec<_> = rotations.map(|family| family.transform.clone()).collect();
    let index_of: HashMap<_, _, FixedState> =
        turns.iter().map(|turn| &turn.transform).zip(0..).collect();
    let with_map = |rotation: Transform| {
        let images =
            turns.iter().map(|turn| index_of.get(&turn.transform.conjugate(&rotation)).copied());
        let symmetry = images.collect::<Option<_>>()?;
        Some((rotation, symmetry))
    };
    let group = closure(definition.identity.clone(), &rotations, Transform::then);
    group.into_iter().filter_map(with_map).collect()
}

/// A group of permutations of the moves that may be symmetries of a coordinate.
pub(super) fn move_symmetries(puzzle: &CompiledPuzzle) -> Vec<MoveSymmetry> {
    let identity: MoveSymmetry = (0..puzzle.turns.list.len()).collect();
    let is_permutation = |map: &MoveSymmetry| {
        let mut sorted = map.clone();
        sorted.sort_indirect();
        sorted == identity
    };
    let group = |generators: Vec<MoveSymmetry>| {
        let then = |a: &MoveSymmetry, b: &MoveSymmetry| a.iter().map(|&turn| b[turn]).collect();
        Some(closure(identity.clone(), &generators, then)).filter(|it| it.len() <= LARGEST_GROUP)
    };
    let rotated = rotations(puzzle).into_iter().map(|(_, symmetry)| symmetry);
    let rotated: Vec<_> = rotated.filter(is_permutation).collect();
    let reflected = point_reflection(puzzle).filter(is_permutation);
    let both = reflected.and_then(|it| group(rotated.iter().cloned().chain([it]).collect()));
    both.or_else(|| group(rotated)).unwrap_or_else(|| vec![identity.clone()])
}

/// A definition cannot state a reflection that reverses twists, so this guesses one: through the
/// centre, which turns each face into the opposite one, backwards. That is the one it commutes with.
fn point_reflection(puzzle: &CompiledPuzzle) -> Option<MoveSymmetry> {
    let (families, turns) = (&puzzle.definition.families, &puzzle.turns.list);
    let mut images = Vec::new();
    for family in turns.chunk_by(|a, b| a.power.family == b.power.family) {
        let ours = &families[family[0].power.family];
        let mut others = turns
            .iter()
            .filter(|it| it.factors.is_none() && it.power.family != family[0].power.family);
        let opposite =
            others.find(|other| other.transform.commutes_with(&ours.transform))?.power.family;
        for turn in family {
            let backwards = (opposite, ours.order - turn.power.exponent);
            images.push(
                turns.iter().position(|it| (it.power.family, it.power.exponent) == backwards)?,
            );
        }
    }
    Some(images)
}

/// The products of some generators, the identity first. Past the largest group it stops short.
fn closure<T: PartialEq>(identity: T, generators: &[T], then: impl Fn(&T, &T) -> T) -> Vec<T> {
    let (mut elements, mut next) = (vec![identity], 0);
    while next < elements.len() && elements.len() <= LARGEST_GROUP {
        for generator in generators {
            let product = then(&elements[next], generator);
            if elements.len() <= LARGEST_GROUP && !elements.contains(&product) {
                elements.push(product);
            }
        }
        next += 1;
    }
    elements
}
