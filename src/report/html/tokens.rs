//! The tokens of one line of LLVM IR. They serve only to show it, so any text is taken.

use std::ops::Range;

/// Where each token is, up to the comment.
pub fn spans(line: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_word =
        |byte: u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || b"_.$-%@!#".contains(&byte);
    let (bytes, mut next) = (line.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = next + bytes[next..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let rest = &bytes[start..];
        let mut length = rest.iter().take_while(|&&byte| is_in_word(byte)).count();
        match &rest[length..] {
            [b'"', string @ ..] => {
                length =
                    string.iter().position(|&byte| byte == b'"').map_or(rest.len(), |end| length + end + 2);
            }
            [b';', ..] if length == 0 => return None,
            _ => {}
        }
        next = start + length.max(1);
        Some(start..next)
    })
}

pub fn of(line: &str) -> impl Iterator<Item = &str> {
    spans(line).map(|span| &line[span])
}

/// The digits of a token such as `%12`, `!3` or `#0`.
pub fn number(token: &str, sigil: char) -> Option<&str> {
    token.strip_prefix(sigil).filter(|it| is_number(it))
}

pub fn is_number(token: &str) -> bool {
    !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_digit())
}

/// The name that a token such as `@f` or `@"a\20b"` spells.
pub fn global_name(token: &str) -> Option<String> {
    let (mut rest, mut name) = (token.strip_prefix('@')?.trim_matches('"'), Vec::new());
    while let Some((plain, escape)) = rest.split_once('\\') {
        let byte = escape.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        name.extend(plain.bytes().chain([byte.unwrap_or(b'\\')]));
        rest = if byte.is_some() { &escape[2..] } else { escape.strip_prefix('\\').unwrap_or(escape) };
    }
    name.extend(rest.bytes());
    Some(String::from_utf8_lossy(&name).into())
}

#[test]
fn a_string_is_one_token_and_a_comment_is_none() {
    let tokens = |line| Vec::from_iter(of(line));
    assert_eq!(tokens(r#" %"a; }" = f(é, -1); b"#), [r#"%"a; }""#, "=", "f", "(", "é", ",", "-1", ")"]);
    assert_eq!(tokens("c\"open"), ["c\"open"]);
    assert_eq!(global_name(r#"@"a\20b\\c\é""#).unwrap(), r"a b\c\é");
}
