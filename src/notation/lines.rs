//! Turns bytes into clean lines: any line end and encoding, no comments, plain spaces.

use std::io::{self, BufRead};

use super::{ParseError, ParseErrorKind, ReadError};

const MAX_LINE: usize = 1 << 20;

/// A line that has something in it.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub text: &'a str,
    pub number: u64,
    /// Whether empty lines came just before it.
    pub after_gap: bool,
}

impl Line<'_> {
    pub fn error(&self, kind: impl Into<ParseErrorKind>) -> ParseError {
        ParseError::new(self.number, kind)
    }
}

#[derive(Clone, Copy)]
enum Encoding {
    Unknown,
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

/// Reads a line at a time, and never asks for input beyond the line's end.
pub(crate) struct Lines<R> {
    input: R,
    encoding: Encoding,
    bytes: Vec<u8>,
    text: String,
    number: u64,
    /// The last line ended in CR, so an LF that comes next belongs to it.
    after_cr: bool,
    /// A terminal would wait again if it were read after its end.
    ended: bool,
    /// The first line that had anything but spaces, even a comment.
    pub first_text: Option<u64>,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            encoding: Encoding::Unknown,
            bytes: Vec::new(),
            text: String::new(),
            number: 0,
            after_cr: false,
            ended: false,
            first_text: None,
        }
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        let mut after_gap = false;
        while self.read_line()? {
            if self.first_text.is_none() && self.bytes.contains(&b'#') {
                self.first_text = Some(self.number);
            }
            let code = self.bytes.split(|&byte| byte == b'#').next().unwrap_or_default();
            clean(code, &mut self.text).ok_or_else(|| self.error(ParseErrorKind::NotText))?;
            if self.first_text.is_none() && !self.text.trim().is_empty() {
                self.first_text = Some(self.number);
            }
            if !is_empty(&self.text) {
                return Ok(Some(Line { text: &self.text, number: self.number, after_gap }));
            }
            after_gap = true;
        }
        Ok(None)
    }

    fn error(&self, kind: ParseErrorKind) -> ReadError {
        ParseError::new(self.number, kind).into()
    }

    /// Fills `bytes` with the next line, as UTF-8 if the input is UTF-16. False at the end.
    fn read_line(&mut self) -> Result<bool, ReadError> {
        self.bytes.clear();
        self.number += 1;
        if let Encoding::Unknown = self.encoding {
            self.encoding = self.read_mark()?;
        }
        match self.encoding {
            Encoding::Utf16(unit) => self.read_wide_line(unit)?,
            _ => self.read_narrow_line()?,
        }
        Ok(!self.ended || !self.bytes.is_empty())
    }

    /// Reads a UTF-16 byte-order mark, if there is one. UTF-8's is dropped as a character.
    fn read_mark(&mut self) -> Result<Encoding, ReadError> {
        if !matches!(fill(&mut self.input, &mut self.ended)?, [0xfe | 0xff, ..]) {
            return Ok(Encoding::Utf8);
        }
        match self.read_pair()? {
            Some([0xff, 0xfe]) => Ok(Encoding::Utf16(u16::from_le_bytes)),
            Some([0xfe, 0xff]) => Ok(Encoding::Utf16(u16::from_be_bytes)),
            _ => Err(self.error(ParseErrorKind::NotText)),
        }
    }

    fn read_narrow_line(&mut self) -> Result<(), ReadError> {
        loop {
            let buffer = fill(&mut self.input, &mut self.ended)?;
            if std::mem::take(&mut self.after_cr) && buffer.first() == Some(&b'\n') {
                self.input.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let len = end.unwrap_or(buffer.len());
            if self.bytes.len() + len > MAX_LINE {
                return Err(self.error(ParseErrorKind::LineTooLong));
            }
            self.bytes.extend_from_slice(&buffer[..len]);
            self.after_cr = buffer.get(len) == Some(&b'\r');
            self.input.consume(len + usize::from(end.is_some()));
            if end.is_some() || self.ended {
                return Ok(());
            }
        }
    }

    fn read_wide_line(&mut self, unit: fn([u8; 2]) -> u16) -> Result<(), ReadError> {
        while let Some(first) = self.read_pair()?.map(unit) {
            let is_half = (0xd800..0xdc00).contains(&first);
            let second = if is_half { self.read_pair()?.map(unit) } else { None };
            let Some(Ok(c)) = char::decode_utf16([first].into_iter().chain(second)).next() else {
                return Err(self.error(ParseErrorKind::NotText));
            };
            let after_cr = std::mem::replace(&mut self.after_cr, c == '\r');
            match c {
                '\n' if after_cr => {}
                '\n' | '\r' => break,
                _ => self.bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
            }
            if self.bytes.len() > MAX_LINE {
                return Err(self.error(ParseErrorKind::LineTooLong));
            }
        }
        Ok(())
    }

    fn read_pair(&mut self) -> Result<Option<[u8; 2]>, ReadError> {
        let mut read_byte = || {
            let byte = fill(&mut self.input, &mut self.ended)?.first().copied();
            self.input.consume(usize::from(byte.is_some()));
            Ok::<_, io::Error>(byte)
        };
        match (read_byte()?, read_byte()?) {
            (Some(first), Some(second)) => Ok(Some([first, second])),
            (None, _) => Ok(None),
            _ => Err(self.error(ParseErrorKind::NotText)),
        }
    }
}

/// The buffered input, which is empty only at the end.
fn fill<'a>(input: &'a mut impl BufRead, ended: &mut bool) -> io::Result<&'a [u8]> {
    while !*ended {
        match input.fill_buf() {
            Ok([]) => *ended = true,
            Ok(_) => return input.fill_buf(),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(&[])
}

/// Decodes a line into `text`, with typographic characters made plain. `None` if it is not text.
fn clean(bytes: &[u8], text: &mut String) -> Option<()> {
    text.clear();
    let is_plain = bytes.iter().fold(true, |plain, &b| plain & matches!(b, b'\t' | b' '..=b'~'));
    match std::str::from_utf8(bytes) {
        Ok(line) if is_plain => text.push_str(line),
        _ if bytes.contains(&0) => return None,
        Ok(line) => text.extend(line.chars().filter_map(plain)),
        Err(_) if is_latin1(bytes) => text.extend(bytes.iter().filter_map(|&b| plain(b.into()))),
        Err(_) => return None,
    }
    Some(())
}

/// Whether a line that is not UTF-8 looks like an older Windows file: no-break spaces, and the odd
/// accented letter in a word.
fn is_latin1(bytes: &[u8]) -> bool {
    let accents = bytes.iter().filter(|&&b| b >= 0xc0).count();
    let letters = bytes.iter().filter(|b| b.is_ascii_alphabetic()).count();
    2 * accents <= letters && !bytes.iter().any(|b| matches!(b, 0x80..=0x9f | 0xa1..=0xbf))
}

fn plain(c: char) -> Option<char> {
    Some(match c {
        // Byte-order marks, zero-width characters and DOS's end-of-file mark.
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{1a}' => return None,
        '\t' => c,
        _ if c.is_whitespace() => ' ',
        '\u{2018}' | '\u{2019}' | '\u{201c}' | '\u{201d}' => '"',
        '\u{2010}'..='\u{2014}' | '\u{2212}' => '-',
        '\u{d7}' => 'x',
        // Full-width forms of ASCII.
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        _ => c,
    })
}

/// Whether a line holds no square: only spaces and punctuation, a table's ruled line, or a fence
/// around code in Markdown.
fn is_empty(text: &str) -> bool {
    let only = |allowed: &[u8]| {
        text.bytes().all(|b| b <= b' ' && b.is_ascii_whitespace() || allowed.contains(&b))
    };
    if text.bytes().any(|b| b.is_ascii_digit()) {
        return false;
    }
    let is_rule = only(b"-=+|:") && (text.contains("---") || text.contains("==="));
    only(b",;|\"'()[]{}") || is_rule || text.starts_with("```")
}
