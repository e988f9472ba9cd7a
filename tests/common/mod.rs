//! Running the real binary.

#![cfg_attr(not(feature = "tools"), allow(dead_code))]

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs, thread};

use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_crownhead");

/// The CheckerBoard library that was built with the tests.
///
/// Cargo tells a test nothing of it, and its place differs between Cargo's layouts. It is somewhere in the profile's
/// folder, and any copy of older sources is older.
pub static OWN_LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let (test, build_folder) = (env::current_exe().unwrap(), Path::new(env!("CARGO_TARGET_TMPDIR")).parent());
    let is_build_folder = |folder: &Path| folder.canonicalize().ok() == build_folder.unwrap().canonicalize().ok();
    let profile = test.ancestors().find(|folder| folder.parent().is_some_and(is_build_folder)).unwrap();
    let copies = files_named(&format!("{DLL_PREFIX}crownhead{DLL_SUFFIX}"), profile);
    copies.into_iter().max_by_key(|copy| copy.metadata().unwrap().modified().unwrap()).expect("the library is built")
});

fn files_named(name: &str, folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .flat_map(|it| if it.file_name() == name { vec![it.path()] } else { files_named(name, &it.path()) })
        .collect()
}

/// A finished run.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Standard output, after checking that the run succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{self:#?}");
        self.stdout
    }

    /// Standard error, after checking that the run ended with this status.
    #[track_caller]
    pub fn failure(self, status: i32) -> String {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self.stderr
    }
}

/// Runs `crownhead` with these arguments and this standard input.
pub fn crownhead(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    run(Command::new(BINARY).args(arguments), input)
}

/// Runs `command` with this standard input.
pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = thread::scope(|scope| {
        // The program may exit without reading it all.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    Run {
        status: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// A folder with the databases of up to five pieces, built once for all tests. Tests must not change it.
pub fn five_piece_folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let (folder, stamp) = (scratch.join("five-pieces"), scratch.join("five-pieces.stamp"));
        let lock = fs::File::create(scratch.join("five-pieces.lock")).unwrap();
        lock.lock().unwrap();
        let mut hasher = DefaultHasher::new();
        ["src/endgame", "src/lab/endgame"].iter().for_each(|source| hash_sources(source, &mut hasher));
        if fs::read_to_string(&stamp).ok() != Some(hasher.finish().to_string()) {
            fs::remove_dir_all(&folder).ok();
            crownhead(&["endgame", "build", folder.to_str().unwrap(), "--pieces", "5"], "").success();
            fs::write(stamp, hasher.finish().to_string()).unwrap();
        }
        folder
    });
    &FOLDER
}

/// Four kings against two, as version 2 of the format has them, in a new folder that is taken to lack nothing.
pub fn six_kings_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("unfinished-build")).unwrap();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/endgames-2")).unwrap().flatten() {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

fn hash_sources(folder: &str, hasher: &mut DefaultHasher) {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.sort();
    paths.iter().for_each(|path| fs::read(path).ok().hash(hasher));
}

/// Compiles a mock program or library. The output is named after the source, so that later runs find it.
pub fn compile(source: &str, crate_type: &str, suffix: &str) -> String {
    let mut hasher = DefaultHasher::new();
    source.hash(&mut hasher);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let output = folder.join(format!("mock-{:x}{suffix}", hasher.finish()));
    if !output.exists() {
        let scratch = TempDir::new_in(folder).unwrap();
        let built = scratch.path().join(format!("mock{suffix}"));
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args(["-", "--edition=2024", "-Cstrip=debuginfo", "--crate-type", crate_type, "-o"]).arg(&built);
        run(&mut rustc, source).success();
        fs::rename(built, &output).unwrap();
    }
    output.to_str().unwrap().to_owned()
}

ctor::declarative::ctor! {
    /// No test, and no program that one starts, finds the databases of whoever runs it.
    #[ctor]
    fn forget_the_default_folder() {
        // SAFETY: this runs before `main`, so there is no other thread.
        unsafe { env::set_var("CROWNHEAD_ENDGAMES", "") }
    }
}
