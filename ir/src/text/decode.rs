//! From the bytes of a file to its text.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    #[error("LLVM bitcode: turn it into text with llvm-dis")]
    Bitcode,
    #[error("damaged UTF-16")]
    DamagedUtf16,
    /// `read` is the text so far, and ends with a stand-in for the byte.
    #[error("byte 0x{byte:02X} is not UTF-8; in a string, write it as \\{byte:02X}")]
    NotUtf8 { byte: u8, read: String },
}

pub fn is_bitcode(bytes: &[u8]) -> bool {
    matches!(bytes, [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..])
}

/// UTF-8, or UTF-16 with a byte-order mark. Bytes in any other encoding may stand in comments, of IR or of PTX.
pub fn decode(bytes: Vec<u8>) -> Result<String, DecodeError> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = rest.as_chunks();
        let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok();
        text.filter(|_| odd.is_empty()).ok_or(DecodeError::DamagedUtf16)
    };
    let bytes = match bytes.as_slice() {
        all if is_bitcode(all) => return Err(DecodeError::Bitcode),
        [0xFF, 0xFE, rest @ ..] => return utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => return utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => rest.to_vec(),
        _ => bytes,
    };
    String::from_utf8(bytes).or_else(|error| {
        let (mut text, mut place) = (String::new(), Place::Code);
        for chunk in error.as_bytes().utf8_chunks() {
            place = place.after(chunk.valid().as_bytes());
            text.push_str(chunk.valid());
            if let Some(&byte) = chunk.invalid().first() {
                text.push(char::REPLACEMENT_CHARACTER);
                if !matches!(place, Place::LineComment | Place::BlockComment) {
                    return Err(DecodeError::NotUtf8 { byte, read: text });
                }
            }
        }
        Ok(text)
    })
}

/// In IR that the lexer accepts, these must begin and end where it has them, or two strings could be read as one.
#[derive(Clone, Copy)]
enum Place {
    Code,
    String,
    LineComment,
    BlockComment,
}

impl Place {
    fn after(mut self, mut bytes: &[u8]) -> Self {
        loop {
            (self, bytes) = match (self, bytes) {
                (_, []) => return self,
                (Self::Code, [b'"', rest @ ..]) => (Self::String, rest),
                (Self::Code, [b';', rest @ ..] | [b'/', b'/', rest @ ..]) => (Self::LineComment, rest),
                (Self::Code, [b'/', b'*', rest @ ..]) => (Self::BlockComment, rest),
                (Self::String, [b'"', rest @ ..])
                | (Self::LineComment, [b'\n' | b'\r', rest @ ..])
                | (Self::BlockComment, [b'*', b'/', rest @ ..]) => (Self::Code, rest),
                (_, [_, rest @ ..]) => (self, rest),
            };
        }
    }
}
