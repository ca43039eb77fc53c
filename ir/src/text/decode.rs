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
        let mut text = String::new();
        let (mut in_string, mut in_comment, mut in_block, mut last) = (false, false, false, 0);
        for chunk in error.as_bytes().utf8_chunks() {
            for byte in chunk.valid().bytes() {
                in_string ^= byte == b'"' && !in_comment && !in_block;
                let starts_comment = (byte == b';' || [last, byte] == *b"//") && !in_string;
                in_comment = byte != b'\n' && (in_comment || starts_comment);
                in_block = if in_block {
                    [last, byte] != *b"*/"
                } else {
                    [last, byte] == *b"/*" && !in_string && !in_comment
                };
                last = byte;
            }
            text.push_str(chunk.valid());
            if let Some(&byte) = chunk.invalid().first() {
                text.push(char::REPLACEMENT_CHARACTER);
                if !in_comment && !in_block {
                    return Err(DecodeError::NotUtf8 { byte, read: text });
                }
            }
        }
        Ok(text)
    })
}
