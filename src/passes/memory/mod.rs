//! The passes on addresses, copies and the widths of accesses.

mod copies;
mod offsets;
mod spaces;
mod stores;
mod vectorize;

pub use self::copies::MemcpyOpt;
pub use self::offsets::SeparateOffsets;
pub use self::spaces::InferAddressSpaces;
pub use self::stores::StoreMotion;
pub use self::vectorize::LoadStoreVectorizer;
