//! The bytes of an object that clusters have read and written, to show that none wrote what another touched.

use std::ops::Range;

/// One bit of a mask for each byte.
const LINE: usize = 64;

/// For each line: one more than the number of the latest cluster to touch it, the bytes that this one touched and
/// wrote, and those that the earlier ones did. They are arrays so that fresh pages of zeros serve.
#[derive(Clone, Default)]
pub(super) struct Footprint(Vec<[u64; 5]>);

fn touched_and_written([_, touched, written, touched_before, written_before]: [u64; 5]) -> (u64, u64) {
    (touched | touched_before, written | written_before)
}

impl Footprint {
    /// Notes an access to an object of `len` bytes. `false` if it meets one of another cluster.
    #[inline]
    pub fn add(&mut self, len: usize, cluster: u32, span: Range<usize>, writes: bool) -> bool {
        if self.0.is_empty() {
            self.0 = vec![[0; 5]; len.div_ceil(LINE)];
        }
        let (owner, mut start, mut met) = (u64::from(cluster) + 1, span.start, 0);
        while start < span.end {
            let (line, count) = (&mut self.0[start / LINE], (span.end - start).min(LINE - start % LINE));
            let bytes = u64::MAX >> (LINE - count) << (start % LINE);
            if line[0] != owner {
                let (touched, written) = touched_and_written(*line);
                *line = [owner, 0, 0, touched, written];
            }
            let [_, touched, written, touched_before, written_before] = line;
            *touched |= bytes;
            *written |= if writes { bytes } else { 0 };
            met |= bytes & if writes { *touched_before } else { *written_before };
            start += count;
        }
        met == 0
    }

    /// Adds the accesses of other clusters. `false` if one meets one of these.
    pub fn merge(&mut self, other: &Self) -> bool {
        self.0.resize(self.0.len().max(other.0.len()), [0; 5]);
        self.0.iter_mut().zip(&other.0).all(|(line, &other)| {
            let (ours, theirs) = (touched_and_written(*line), touched_and_written(other));
            *line = [0, 0, 0, ours.0 | theirs.0, ours.1 | theirs.1];
            ours.0 & theirs.1 | ours.1 & theirs.0 == 0
        })
    }

    pub fn written(&self) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().zip((0..).step_by(LINE)).flat_map(|(&line, first)| {
            let mut bytes = touched_and_written(line).1;
            std::iter::from_fn(move || {
                let start = Some(bytes.trailing_zeros()).filter(|_| bytes != 0)?;
                let end = start + (bytes >> start).trailing_ones();
                bytes &= u64::MAX.unbounded_shl(end);
                Some(first + start as usize..first + end as usize)
            })
        })
    }
}
