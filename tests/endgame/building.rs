//! `endgame build`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use super::support::*;
use crate::common::{self, BINARY};

#[test]
fn the_built_in_table_is_what_the_builder_makes() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("distances.bin");
    endgame("distances", &file, &[]).success();
    assert!(fs::read(file).unwrap() == include_bytes!("../../src/endgame/distances.bin"));
}

#[test]
fn the_counts_are_those_of_an_independent_solver() {
    let stats = endgame("stats", built_folder().path(), &[]).success();
    let numbers = |row: &str| Vec::from_iter(row.split('\t').map(|number| number.parse::<u64>().unwrap()));
    let rows = Vec::from_iter(stats.lines().skip(1).map(numbers));
    assert_eq!(rows.len(), 41);
    for known in [[1, 0, 1, 0, 992, 230, 654, 108, 11, 10], [0, 2, 0, 2, 125_664, 26_945, 95_631, 3088, 109, 108]] {
        assert!(rows.iter().any(|row| row.starts_with(&known)), "{stats}");
    }
    let total = |column: usize| rows.iter().map(|row| row[column]).sum::<u64>();
    assert_eq!((total(5), total(7)), (2_675_270, 2_004_797));
}

#[test]
fn built_files_agree_with_the_rules_and_the_built_in_table() {
    let folder = built_folder();
    let verdict = endgame("verify", folder.path(), &["--samples", "10000"]).success();
    assert!(verdict.starts_with("ok: 41 files are whole, and 410000 random positions"), "{verdict}");
    assert_eq!(probe_in(folder.path(), WON).success(), "win in 31 plies\n");
}

#[test]
fn five_pieces_have_the_published_number_of_positions_and_follow_from_the_rules() {
    let folder = common::five_piece_folder();
    let totals = |flags: &[&str]| {
        let stats = endgame("stats", folder, flags).success();
        let rows = stats.lines().skip(1 + 41).map(|row| Vec::from_iter(row.split('\t').skip(4).take(4)));
        rows.fold([0; 4], |sums, row| [0, 1, 2, 3].map(|column| sums[column] + row[column].parse::<u64>().unwrap()))
    };
    // The wins, draws and losses are those of the release, whose solver works in another way.
    assert_eq!(totals(&[]), [139_450_808, 71_334_772, 11_122_892, 56_993_144]);
    assert!(totals(&["--without-captures"])[0] < 139_450_808 * 4 / 5);
    assert!(endgame("verify", folder, &["--samples", "500"]).success().starts_with("ok: 85 files"));
}

#[test]
fn a_killed_build_resumes_and_makes_the_same_files() {
    let folder = TempDir::new().unwrap();
    let mut command = Command::new(BINARY);
    command.args(["endgame", "build", "--pieces", "4", "--threads", "1"]).arg(folder.path()).stdout(Stdio::null());
    let mut child = command.spawn().unwrap();
    while !folder.path().join("2k0m-2k0m.wld").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_only_whole_databases(folder.path());
    let finished = files_in(folder.path()).len() - 1;

    let summary = build(folder.path(), "4").success();
    let built_now = summary.rsplit(' ').nth(3).unwrap().parse::<usize>().unwrap();
    // One file of a pair may have been finished before the kill.
    assert!(finished > 30 && finished + built_now <= BUILT.len() + 1, "{finished} files, then {summary}");
    assert!(files_in(folder.path()) == *BUILT);
}

/// A limit on the size of files makes a write fail half way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_only_whole_files_and_damaged_work_is_redone() {
    let folder = TempDir::new().unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 16; exec "$0" endgame build "$1" --pieces 4"#;
    let errors = common::run(Command::new("sh").args(["-c", script, BINARY]).arg(folder.path()), "").failure(1);
    assert!(errors.contains("cannot write") && errors.contains("resumes"), "{errors}");
    assert_only_whole_databases(folder.path());

    let scratch = folder.path().join("unfinished-build");
    for (name, mut table) in files_in(&scratch).into_iter().filter(|(name, _)| name.ends_with(".table")).take(3) {
        table[100] ^= 1;
        fs::write(scratch.join(name), table).unwrap();
    }
    let run = build(folder.path(), "4");
    assert!(run.stderr.contains("wrong checksum; it will be solved again"), "{}", run.stderr);
    run.success();
    assert!(files_in(folder.path()) == *BUILT);
}

#[test]
fn one_material_is_built_with_what_it_leads_to_and_nothing_else_is_missed() {
    let folder = TempDir::new().unwrap();
    let run = endgame("build", folder.path(), &["--material", "1K0M-1k1m"]);
    assert!(run.stderr.contains("MB of memory and 1 MB of disk space"), "{}", run.stderr);
    assert!(run.success().contains("all 7 databases of 1k1m-1k0m and what it leads to"));
    let mut files = files_in(folder.path());
    assert_eq!(files.remove("1k1m-1k0m.chosen"), Some(Vec::new()));
    assert!(files.len() == 7 && files.iter().all(|(name, bytes)| BUILT[name] == *bytes));
    assert!(endgame("verify", folder.path(), &["--samples", "100"]).success().starts_with("ok: 7 files"));

    fs::remove_file(folder.path().join("1k1m-1k0m.wld")).unwrap();
    assert!(probe_in(folder.path(), WON).failure(1).contains("1k1m-1k0m.wld is missing"));
    build(folder.path(), "4").success();
    assert!(files_in(folder.path()) == *BUILT);
}

#[test]
fn the_jobs_of_a_plan_may_be_repeated_and_make_the_same_files() {
    let folder = TempDir::new().unwrap();
    let plan = endgame("plan", folder.path(), &["--pieces", "3"]).success();
    let parts = Vec::from_iter(plan.lines().filter_map(|line| line.split_once("--part ")?.1.strip_suffix('"')));
    assert_eq!(parts.len(), 9, "{plan}");
    // The last comes too early, and has to solve what it needs.
    for part in parts.last().into_iter().chain(&parts).chain(&parts[..2]) {
        endgame("build", folder.path(), &["--pieces", "3", "--part", part]).success();
    }
    let files = files_in(folder.path());
    assert!(files.len() == 16 && files.iter().all(|(name, bytes)| BUILT[name] == *bytes));
    assert!(!endgame("plan", folder.path(), &["--pieces", "3"]).success().contains("--part"));
}

#[test]
fn a_small_build_leaves_the_work_of_a_larger_one() {
    let folder = TempDir::new().unwrap();
    endgame("build", folder.path(), &["--pieces", "4", "--part", "2k0m-1k0m:0:0"]).success();
    build(folder.path(), "2").success();
    assert!(files_in(&folder.path().join("unfinished-build")).contains_key("2k0m-1k0m.0-0.all.table"));
}

#[test]
fn an_unfinished_build_is_verified_as_far_as_it_has_come() {
    let folder = TempDir::new().unwrap();
    endgame("build", folder.path(), &["--pieces", "4", "--part", "1k1m-1k0m:0:0"]).success();
    let run = endgame("verify", folder.path(), &["--samples", "100"]);
    assert!(run.stderr.contains("is unfinished"), "{}", run.stderr);
    assert!(run.success().starts_with("ok: 7 files"));
    assert_eq!(endgame("stats", folder.path(), &[]).success().lines().count(), 1 + 7);

    fs::remove_file(folder.path().join("2k0m-1k0m.wld")).unwrap();
    assert!(endgame("verify", folder.path(), &[]).failure(1).contains("2k0m-1k0m.wld is missing"));
}

#[test]
fn ten_pieces_are_planned_in_small_jobs_of_eight_gigabytes() {
    let folder = TempDir::new().unwrap();
    let plan = endgame("plan", folder.path(), &["--pieces", "10"]).success();
    let numbers = |name: &str| {
        let values = plan.lines().filter_map(|line| line.trim().strip_prefix(name)?.strip_suffix(','));
        Vec::from_iter(values.map(|value| value.parse::<u64>().unwrap()))
    };
    assert!(numbers("mem_mb=").iter().all(|&megabytes| megabytes <= 8000));
    let minutes = &numbers("runtime=")[1..];
    assert!(200 * minutes.iter().max().unwrap() < minutes.iter().sum(), "{minutes:?}");
    assert!(plan.contains("\"0k5m-0k5m.wld\"") && plan.contains("\"0k3m-5k0m.wld\"") && !plan.contains("6k0m-2k0m"));
    endgame("plan", folder.path(), &["--pieces", "8", "--memory", "3000"]).success();
    let errors = endgame("plan", folder.path(), &["--pieces", "10", "--memory", "3000"]).failure(1);
    assert!(errors.contains("building 10 pieces needs"), "{errors}");
}

#[test]
fn more_threads_than_cores_promise_no_shorter_time() {
    let time = |flags: &[&str]| {
        let (folder, mut command) = (TempDir::new().unwrap(), Command::new(BINARY));
        command.args(["endgame", "build", "--pieces", "6"]).arg(folder.path()).args(flags).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let line = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        line.split_once(" on ").unwrap().0.to_owned()
    };
    assert_eq!(time(&["--threads", "1024"]), time(&[]));
}

#[test]
fn a_build_that_cannot_work_is_refused_before_it_starts() {
    let folder = TempDir::new().unwrap();
    let errors = endgame("build", folder.path(), &["--pieces", "4", "--memory", "0"]).failure(1);
    assert!(errors.contains("MB of memory"), "{errors}");
    assert!(build(folder.path(), "1").failure(2).contains("2..=10"));
    for name in ["6k0m-2k0m", "2k0m-0k0m", "kings"] {
        assert!(endgame("build", folder.path(), &["--material", name]).failure(2).contains("as in 2k1m-1k2m"));
    }
    assert!(
        endgame("build", folder.path(), &["--pieces", "3", "--part", "2k0m-1k0m:1:0"]).failure(2).contains("a part")
    );
    assert!(
        endgame("build", folder.path(), &["--pieces", "2", "--part", "2k0m-1k0m:0:0"]).failure(1).contains("no part")
    );
    assert!(files_in(folder.path()).is_empty());

    fs::create_dir(folder.path().join("unfinished-build")).unwrap();
    let lock_path = folder.path().join("unfinished-build").join("lock");
    let lock = File::create(&lock_path).unwrap();
    lock.lock().unwrap();
    assert!(build(folder.path(), "2").failure(1).contains("another build is running"));
    assert!(build(&lock_path, "2").failure(1).contains("cannot write in the folder"));
}

#[cfg(unix)]
#[test]
fn a_memory_cap_and_an_absurd_thread_count_are_refused() {
    let folder = TempDir::new().unwrap();
    let script = r#"ulimit -v 200000; exec "$0" endgame build "$1" --pieces 6"#;
    let errors = common::run(Command::new("sh").args(["-c", script, BINARY]).arg(folder.path()), "").failure(1);
    assert!(errors.contains("building 6 pieces needs") && errors.contains("MB of memory"), "{errors}");
    assert!(
        endgame("build", folder.path(), &["--pieces", "4", "--threads", "100000"]).failure(2).contains("1 to 1024")
    );
}

#[test]
fn a_folder_name_cannot_steer_the_terminal() {
    let folder = TempDir::new().unwrap();
    let errors = endgame("stats", &folder.path().join("a\u{1b}[2Jb"), &[]).failure(1);
    assert!(errors.contains("a\\u{1b}[2Jb") && !errors.contains('\u{1b}'), "{errors}");
}

#[test]
fn the_built_in_databases_are_the_files_of_five_pieces() {
    let is_of_five = |name: &str| name.chars().filter_map(|digit| digit.to_digit(10)).sum::<u32>() == 5;
    let files = files_in(common::five_piece_folder()).into_iter().filter(|(name, _)| is_of_five(name));
    assert!(Vec::from_iter(files.flat_map(|(_, bytes)| bytes)) == include_bytes!("../../src/endgame/five-pieces.bin"));
}
