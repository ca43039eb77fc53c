//! Decodes the instructions of the TMA unit.

use crate::tensor_map;

pub(crate) enum BulkAction {
    Copy(BulkCopy),
    /// `st.async`: an address, values of so many bytes, and an `mbarrier`.
    Store {
        bytes: usize,
    },
    /// `tensormap.replace`: the map, perhaps an ordinal, and the value.
    Replace {
        field: String,
    },
}

/// The arguments are the destination and the source, where a tensor map is followed by its coordinates. Then come the
/// size if there is no map, the `mbarrier` if it `signals`, and the mask of blocks if it `multicasts`.
pub(crate) struct BulkCopy {
    /// Of the tensor, if there is one.
    pub rank: Option<usize>,
    /// Whether it goes to shared memory and is counted by an `mbarrier`. If not, it joins a group.
    pub signals: bool,
    pub multicasts: bool,
    /// The operation that combines it with what is there, and the type if no tensor map says it.
    pub reduction: Option<(String, Option<String>)>,
}

impl BulkAction {
    pub(super) fn decode(words: &[&str], args: usize) -> Option<Self> {
        let has = |word| words.contains(&word);
        let among =
            |choices: &str| words.iter().find(|word| choices.split(' ').any(|it| it == **word)).copied();
        let signals = has("mbarrier::complete_tx::bytes");
        match words {
            ["st", "async", .., ty] if signals && args > 2 => Some(Self::Store {
                bytes: [4, 8].into_iter().find(|it| ty.get(1..) == Some(&(8 * it).to_string()))?,
            }),
            ["tensormap", "replace", "tile", field, ..] if tensor_map::field(field, 0).is_some() => {
                (2..=3).contains(&args).then(|| Self::Replace { field: (*field).into() })
            }
            ["cp", "async", "bulk", ..] | ["cp", "reduce", "async", "bulk", ..] => {
                let rank = among("1d 2d 3d 4d 5d").map(|it| usize::from(it.as_bytes()[0] - b'0'));
                let reduction = match has("reduce") {
                    true => Some((
                        among("add min max and or xor inc dec")?.into(),
                        among("f16 bf16 f32 f64 b32 u32 s32 b64 u64 s64").map(Into::into),
                    )),
                    false => None,
                };
                let multicasts = has("multicast::cluster");
                let flags = [signals, multicasts, has("L2::cache_hint")].map(usize::from);
                let is_plain = !words
                    .iter()
                    .any(|it| it.starts_with("im2col") || it.starts_with("tile::") || *it == "cp_mask");
                (is_plain && args == 2 + rank.unwrap_or(1) + flags.iter().sum::<usize>())
                    .then_some(Self::Copy(BulkCopy { rank, signals, multicasts, reduction }))
            }
            _ => None,
        }
    }
}
