//! Reading our files: whole, damaged, and of version 1.

use std::fs;
use std::path::{Path, PathBuf};

use crownhead::endgame::{Databases, Error, Value};
use crownhead::rules::{Bitboard, Color, Position};
use tempfile::TempDir;

use super::support::*;
use crate::common::{crownhead, six_kings_folder};

const HEADER_BYTES: usize = 32;

/// Two kings to move against three, and against four.
const FIVE_PIECE_FILE: &str = "2k0m-3k0m.wld";
const SIX_PIECE_FILE: &str = "2k0m-4k0m.wld";

fn version_1_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/endgames-1")
}

fn copy_of(folder: &Path) -> TempDir {
    let copy = TempDir::new().unwrap();
    files_in(folder).iter().for_each(|(name, bytes)| fs::write(copy.path().join(name), bytes).unwrap());
    copy
}

/// Positions of `SIX_PIECE_FILE` in which neither side could capture.
fn quiet_positions() -> impl Iterator<Item = Position> {
    let mut rng = fastrand::Rng::with_seed(1);
    let positions = (0..5000).map(move |_| {
        let mut squares = Vec::from_iter((0..32).map(|bit| 1_u32 << bit));
        rng.shuffle(&mut squares);
        let [black, white] = [&squares[..2], &squares[2..6]].map(|squares| Bitboard(squares.iter().sum()));
        Position::new(Color::Black, black, white, black | white).unwrap()
    });
    positions.filter(|position| !position.has_capture() && !position.is_threatened())
}

fn changed(bytes: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    change(&mut bytes);
    bytes
}

/// Makes the header's checksum right again.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let length = u64::from_le_bytes(bytes[20..28].try_into().unwrap()) as usize;
    let checksum = crc32fast::hash(&[&bytes[..28], &bytes[HEADER_BYTES..][..length]].concat());
    bytes[28..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_folder_of_version_1_is_checked_and_extended() {
    let folder = copy_of(&version_1_folder());
    fs::remove_file(folder.path().join(FIVE_PIECE_FILE)).unwrap();
    assert!(endgame("stats", folder.path(), &[]).success().contains("1\t0\t1\t0\t992\t230\t654\t108\t11\t10\t2762"));
    assert!(endgame("stats", folder.path(), &["--without-captures"]).failure(1).contains("version 1"));
    assert!(build(folder.path(), "3").success().contains("all 16 databases of up to 3 pieces; 12 were built now"));
    endgame("verify", folder.path(), &["--samples", "1000"]).success();

    let (path, dictionary) = (folder.path().join("1k0m-1k0m.wld"), HEADER_BYTES + 25);
    let whole = fs::read(&path).unwrap();
    for (bytes, cause) in [
        (changed(&whole, |bytes| *bytes.last_mut().unwrap() ^= 1), "altered"),
        (resealed(changed(&whole, |bytes| bytes[dictionary] = 3)), "malformed"),
        (
            resealed(changed(&whole, |bytes| (0..512).for_each(|run| bytes[dictionary + 5 * run + 1] ^= 1))),
            "values instead of",
        ),
        (
            resealed(changed(&whole, |bytes| (0..512).for_each(|run| bytes[dictionary + 5 * run] = 0))),
            "not that of its best move",
        ),
    ] {
        fs::write(&path, bytes).unwrap();
        let errors = endgame("verify", folder.path(), &["--samples", "100"]).failure(1);
        assert!(errors.contains("1k0m-1k0m.wld") && errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_bad_file_is_named_left_unused_and_built_again() {
    let (folder, whole) = (built_folder(), &BUILT[FILE]);
    let path = folder.path().join(FILE);
    for (bytes, cause) in [
        (None, "is missing"),
        (Some(Vec::new()), "cut off"),
        (Some(changed(whole, |bytes| _ = bytes.pop())), "cut off"),
        (Some(changed(whole, |bytes| bytes.push(0))), "altered"),
        (Some(changed(whole, |bytes| bytes[HEADER_BYTES] ^= 1)), "altered"),
        (Some(changed(whole, |bytes| bytes[8] = 3)), "format version 3"),
        (Some(b"version https://example.org/large-file-pointer".to_vec()), "not a Crownhead endgame database"),
        (Some(BUILT["1k0m-2k0m.wld"].clone()), "other pieces"),
        (Some(resealed(changed(whole, |bytes| bytes[HEADER_BYTES + 48..][..4].fill(0)))), "malformed"),
    ] {
        bytes.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
        let probe = probe_in(folder.path(), WON);
        assert_eq!(probe.stdout, "win in 31 plies\n");
        for run in [probe, endgame("verify", folder.path(), &[])] {
            let errors = run.failure(1);
            assert!(errors.contains(FILE) && errors.contains(cause), "{errors}");
        }
    }
    fs::write(&path, changed(whole, |bytes| *bytes.last_mut().unwrap() ^= 1)).unwrap();
    for command in ["stats", "verify"] {
        assert!(endgame(command, folder.path(), &[]).failure(1).contains("has a wrong checksum"));
    }
    assert!(build(folder.path(), "4").stderr.contains(FILE));
    assert!(files_in(folder.path()) == *BUILT);
    assert!(build(folder.path(), "4").success().contains("; 0 were built now"));
}

#[test]
fn verify_finds_a_malformed_block_whose_checksum_is_right() {
    let (folder, mut bytes) = (built_folder(), BUILT[FILE].clone());
    let number = |at: usize| u32::from_le_bytes(BUILT[FILE][at..][..4].try_into().unwrap()) as usize;
    let (head, head_entry) = (HEADER_BYTES + number(20), 96);
    let (block, block_entry) = (head + number(head_entry), head + 1 + 3 * 108);
    bytes[block..][..number(block_entry)].fill(0);
    for (start, entry) in [(block, block_entry), (head, head_entry)] {
        let checksum = crc32fast::hash(&bytes[start..][..number(entry)]);
        bytes[entry + 4..][..4].copy_from_slice(&checksum.to_le_bytes());
    }
    fs::write(folder.path().join(FILE), resealed(bytes)).unwrap();
    let errors = endgame("verify", folder.path(), &["--samples", "1"]).failure(1);
    assert!(errors.contains(FILE) && errors.contains("do not fit its rows"), "{errors}");
}

#[test]
fn a_damaged_block_gives_one_message_and_never_a_wrong_value() {
    let folder = six_kings_folder();
    let input = String::from_iter(quiet_positions().map(|position| format!("{position}\n")));
    let probe = || crownhead(&["endgame", "probe", "--path", folder.path().to_str().unwrap()], &input);
    let (right, path) = (probe().success(), folder.path().join(SIX_PIECE_FILE));
    let whole = fs::read(&path).unwrap();
    // The last quarter has several blocks, and byte 200 is in the segment's head.
    for (damaged, leaves_some) in [(whole.len() * 3 / 4..whole.len(), true), (200..201, false)] {
        fs::write(&path, changed(&whole, |bytes| bytes[damaged].iter_mut().for_each(|byte| *byte ^= 4))).unwrap();
        let run = probe();
        assert!(run.stdout.lines().zip(right.lines()).all(|(found, right)| found == right || found == "unknown"));
        assert!(run.stdout.contains("unknown") && run.stdout.contains("loss") == leaves_some);
        assert_eq!(run.failure(1).matches(SIX_PIECE_FILE).count(), 1);
    }
}

/// No other test of this program probes these pieces in its own process, whose cache they all share.
#[test]
fn all_who_open_a_folder_share_one_cache() {
    let folder = six_kings_folder();
    // No other test reads a file with these counts.
    let path = folder.path().join("4k0m-2k0m.wld");
    fs::write(&path, resealed(changed(&fs::read(&path).unwrap(), |bytes| bytes[HEADER_BYTES] ^= 1))).unwrap();
    let [first, second] = [(); 2].map(|()| Databases::from_folder(folder.path()).unwrap());
    let [position, other] = ["B:WK32,K28:BK1,K2,K3,K4", "B:WK1,K5:BK29,K30,K31,K32"].map(|fen| fen.parse().unwrap());
    assert_eq!(second.probe_cached(&position), None);
    assert_eq!(first.probe(&position), Some(Value::Win));
    fs::remove_dir_all(folder.path()).unwrap();
    assert_eq!(second.probe_cached(&position), Some(Value::Win));
    assert_eq!([second.probe(&other), second.probe(&other)], [None; 2]);
    assert!(matches!(second.take_faults()[..], [Error::Damaged { .. }]));
}

#[test]
fn a_folder_without_databases_is_an_error() {
    let empty = TempDir::new().unwrap();
    for (folder, cause) in [(empty.path(), "has no endgame databases"), (&empty.path().join("absent"), "cannot read")] {
        for run in [endgame("stats", folder, &[]), endgame("verify", folder, &[]), probe_in(folder, WON)] {
            assert!(run.failure(1).contains(cause));
        }
    }
}
