//! What characters, cells and words mean in every notation.

/// What a spreadsheet puts around a cell.
const PADDING: [char; 7] = [' ', '\t', ',', ';', '|', '"', '\''];

/// What stands for a byte that did not decode.
pub(super) const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// The plain form of a character, if it shows at all.
pub(super) fn plain(c: char) -> Option<char> {
    Some(match c {
        // Byte-order marks, zero-width characters and DOS's end-of-file mark.
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{1a}' => return None,
        _ if c != '\t' && c.is_whitespace() => ' ',
        '‘' | '’' | '′' => '\'',
        '“' | '”' => '"',
        '│' | '┃' | '║' => '|',
        '\u{2010}'..='\u{2014}' | '\u{2212}' | '─'..='╿' => '-',
        '×' => 'x',
        // Full-width forms of ASCII.
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        _ => c,
    })
}

/// Whether a line holds no square: only spaces and punctuation, a table's ruled line, or a fence
/// around code in Markdown.
#[inline]
pub(super) fn is_empty(text: &str) -> bool {
    let only = |allowed: &str| text.chars().all(|c| c == ' ' || c == '\t' || allowed.contains(c));
    let is_rule = || only("-=+|:") && (text.contains("---") || text.contains("==="));
    !text.bytes().any(|byte| byte.is_ascii_digit())
        && (only(",;|\"'()[]{}") || is_rule() || text.starts_with("```"))
}

/// The spreadsheet's error value with which a seeming comment starts, such as `#N/A` or `#WERT!`.
/// Their names differ by language, but all are capitals, and show two of three further signs.
pub(super) fn error_value<'a>(before: &str, comment: &'a str) -> Option<&'a str> {
    let (name, rest) = comment.split_at(comment.find(PADDING).unwrap_or(comment.len()));
    let capitals = name.chars().filter(|&c| c.is_uppercase() || c == '#').count();
    if capitals <= 2 || name.contains(char::is_lowercase) {
        return None;
    }
    let has_punctuation = name.ends_with(['!', '?']) || name.contains(['/', '_']) || name == "#NV";
    let is_cell = before.ends_with([',', ';', '"'])
        || (rest.starts_with([',', ';', '\t']) && !unpadded(rest).is_empty());
    let has_no_prose = !unpadded(rest).starts_with(char::is_alphabetic);
    let signs = [has_punctuation, is_cell, has_no_prose].into_iter().filter(|&sign| sign);
    (signs.count() >= 2).then_some(name)
}

/// Whether the text has three letters in a row, other than what people type for squares: certain
/// letters, or one or two of any over and over.
pub(super) fn has_word(text: &str) -> bool {
    let is_word = |word: &str| {
        let len = word.chars().count();
        let different = different_letters(word);
        len >= 3 && different >= (len - 1).min(3) && !word.chars().all(|c| "xXbBwWoOlI".contains(c))
    };
    text.split(|c: char| !c.is_alphabetic()).any(is_word)
}

/// Counts up to three, whatever their case.
fn different_letters(word: &str) -> usize {
    let mut letters = Vec::new();
    for letter in word.to_lowercase().chars() {
        if letters.len() < 3 && !letters.contains(&letter) {
            letters.push(letter);
        }
    }
    letters.len()
}

/// A line without the spaces, quotes and empty cells that a spreadsheet puts around it.
pub(super) fn unpadded(text: &str) -> &str {
    text.trim_matches(PADDING)
}

/// A whole number as programs write it, such as `7.` or `7.0e+00`; or -1 for that number and for
/// their other names for nothing.
pub(crate) fn cell_value(cell: &str) -> Option<i64> {
    if ["none", "null", "nil", "nan", "na"].iter().any(|name| cell.eq_ignore_ascii_case(name)) {
        return Some(-1);
    }
    let value: f64 = cell.parse().ok().filter(|_| !cell.starts_with(['.', '+']))?;
    (value.fract() == 0.0 && (-1.0..1e15).contains(&value)).then_some(value as i64)
}
