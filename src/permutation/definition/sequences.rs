//! Moves that a file makes of other moves, in whatever order it defines them.

use super::algorithm::{Token, tokens};
use super::builder::Definition;
use super::names::{Family, Role, words};
use crate::permutation::error::{Error, ErrorKind};

/// A `MoveSequence` or a `MoveAlias` line, or one of KPuzzle's `derivedMoves`.
pub(in crate::permutation) struct Sequence {
    pub name: String,
    pub role: Role,
    pub is_alias: bool,
    pub moves: String,
    pub line: Option<u64>,
}

/// Adds the sequences in topological order: each after the sequences that it uses, and otherwise as
/// the file has them.
pub(in crate::permutation) fn resolve(
    mut definition: Definition,
    sequences: &[Sequence],
) -> Result<Definition, Error> {
    let mut waiting: Vec<usize> = (0..sequences.len()).collect();
    let mut needs: Vec<_> =
        waiting.iter().map(|&index| dependencies(&definition, sequences, index)).collect();
    while let Some(&first) = waiting.first() {
        let Some(at) = waiting.iter().position(|&index| needs[index].is_empty()) else {
            // Each sequence that is left needs another, so this many steps end inside a cycle.
            let step = |index: usize, _| needs[index].iter().copied().min().unwrap_or(index);
            let Sequence { name, line, .. } = &sequences[(0..waiting.len()).fold(first, step)];
            return Err(ErrorKind::Circular(name.clone()).at(*line));
        };
        let index = waiting.remove(at);
        let sequence = &sequences[index];
        definition = add(definition, sequence).map_err(|error| error.at(sequence.line))?;
        for needed in &mut needs {
            needed.retain(|&other| other != index);
        }
    }
    Ok(definition)
}

/// The other sequences that the one at `index` uses. Its words are read against every name in the
/// file, so that a later `T2` is not taken for `T` twice.
fn dependencies(definition: &Definition, sequences: &[Sequence], index: usize) -> Vec<usize> {
    let names = sequences.iter().map(|sequence| sequence.name.as_str()).chain(definition.names());
    // Any error is reported when the sequence is added.
    let tokens = tokens(&sequences[index].moves, &names.collect::<Vec<_>>()).unwrap_or_default();
    let used = tokens.into_iter().filter_map(|token| match token {
        Token::Move { name, .. } => Some(name),
        _ => None,
    });
    used.filter(|&other| other < sequences.len() && other != index).collect()
}

fn add(definition: Definition, sequence: &Sequence) -> Result<Definition, Error> {
    let Sequence { ref name, role, is_alias, ref moves, line } = *sequence;
    let transform = definition.product(moves)?;
    let names_rotation = |word| {
        let power = definition.find_power(word);
        power.is_ok_and(|power| definition.families[power.family].role == Role::Rotation)
    };
    let role = if is_alias && words(moves).all(names_rotation) { Role::Rotation } else { role };
    definition.add(Family { is_alias, line, ..Family::new(name, transform, role) })
}
