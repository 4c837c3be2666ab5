//! Names for contents: cache keys, and the stamp that ties a snapshot to its input.

use sha2::{Digest as _, Sha256};

/// SHA-256 over a sequence of parts. Snapshots and stored results hold its output, so it is fixed.
#[derive(Clone, Default)]
pub struct Digest(Sha256);

impl Digest {
    /// Each part is framed by its length, so that `ab`, `c` differs from `a`, `bc`.
    pub fn part(mut self, bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref();
        self.0.update((bytes.len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    pub fn parts(self, parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        parts.into_iter().fold(self, Self::part).part([])
    }

    /// The first 128 bits, in hexadecimal.
    pub fn finish(self) -> String {
        self.0.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
