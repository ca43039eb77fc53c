//! From the bytes of a file to its text.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    #[error("LLVM bitcode: turn it into text with llvm-dis")]
    Bitcode,
}

pub fn is_bitcode(bytes: &[u8]) -> bool {
    matches!(bytes, [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..])
}

/// UTF-8, or UTF-16 with a byte-order mark. Any other byte becomes U+FFFD, which [`parse`](super::parse) takes only in
/// a comment.
pub fn decode(bytes: Vec<u8>) -> Result<String, DecodeError> {
    if is_bitcode(&bytes) {
        Err(DecodeError::Bitcode)
    } else {
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }
}
