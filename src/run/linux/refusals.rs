//! Finds what a level of isolation refused, of the things that a language's own library needs.

use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSymbol};

use crate::model::{Isolation, Job, Refusal};
use crate::run::folder;

/// Functions of the C library that write outside `$TMPDIR`.
const BEYOND_LANDLOCK: [(&str, Refusal); 4] = [
    ("tmpfile", Refusal::TemporaryFile),
    ("tmpfile64", Refusal::TemporaryFile),
    ("sem_open", Refusal::SharedMemory),
    ("shm_open", Refusal::SharedMemory),
];

/// `reported` comes from inside the job, so it counts only where the level can have refused it.
pub fn at(level: Isolation, job: &Job, reported: Option<Refusal>) -> Option<Refusal> {
    match level {
        Isolation::Namespaces => None,
        Isolation::Landlock => reported.or_else(|| by_imports(job)),
        Isolation::User | Isolation::Portable => reported,
    }
}

/// The linker has listed the functions that an executable takes from its libraries.
fn by_imports(job: &Job) -> Option<Refusal> {
    let name = job.program.name().strip_prefix(".").ok()?;
    let executable = folder::given(job).find(|file| name == file.path.as_str())?;
    let elf = ElfFile64::<Endianness>::parse(&*executable.bytes).ok()?;
    elf.dynamic_symbols().filter(ObjectSymbol::is_undefined).find_map(|symbol| {
        let name = symbol.name().ok()?;
        BEYOND_LANDLOCK.iter().find(|(function, _)| *function == name).map(|&(_, refusal)| refusal)
    })
}
