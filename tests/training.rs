//! `selfplay`, `train`, `train-costs` and `tune`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::common::{BINARY, Run, run};

/// Made by the first release's `selfplay --games 3` and `train --width 128`.
const RELEASED_GAMES: &[u8] = include_bytes!("data/version-1.games");
const RELEASED_NETWORK: &[u8] = include_bytes!("data/version-1.net");

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn run(&self, line: &str) -> Run {
        run(Command::new(BINARY).args(line.split(' ')).current_dir(&self.0), "")
    }

    fn selfplay(&self, arguments: &str) -> String {
        self.run(&format!("selfplay --nodes 40 {arguments}")).success()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }
}

#[test]
fn an_interrupted_run_resumes_to_the_same_file() {
    let folder = Folder::new();
    folder.selfplay("whole --games 8 --threads 1");
    let whole = folder.read("whole");
    for length in [3, whole.len() / 2, whole.len() - 1] {
        folder.write("cut", &whole[..length]);
        folder.selfplay("cut --games 8 --threads 1");
        assert!(folder.read("cut") == whole, "{length}");
    }
    assert!(folder.selfplay("whole --games 8").starts_with("0 games"));
    folder.selfplay("other --games 8 --threads 1 --seed 1");
    assert!(folder.read("other")[32..64] != whole[32..64]);
}

#[test]
fn a_power_cut_costs_only_the_games_that_it_tore() {
    let folder = Folder::new();
    folder.selfplay("whole --games 30 --threads 1");
    let whole = folder.read("whole");
    let starts = Vec::from_iter((0..whole.len()).filter(|&place| whole[place..].starts_with(b"CROWNGAM")));
    for (length, kept) in [(0, 0), (3, 0), (starts[9], 9), (starts[9] + 12, 9), (starts[9] + 40, 9), (whole.len(), 30)]
    {
        for zeros in [1, 4096, 100_000] {
            folder.write("cut", &[&whole[..length], &vec![0; zeros]].concat());
            let output = folder.selfplay("cut --games 30 --threads 1");
            assert!(
                output.contains(&format!("; {kept} were there")) && folder.read("cut") == whole,
                "{length}: {output}"
            );
        }
    }

    // A disk may write later sectors before earlier ones.
    folder.run("train whole --output whole.net --width 128 --epochs 1 --threads 1").success();
    let last_sector = (whole.len() - 17) / 512 * 512;
    for hole in [0..512, 1024..5120, last_sector - 512..last_sector, last_sector..whole.len()] {
        let mut torn = whole.clone();
        torn[hole.clone()].fill(0);
        folder.write("torn", &torn);
        let ends = starts[1..].iter().copied().chain([whole.len()]);
        let kept = starts.iter().zip(ends).filter(|&(&start, end)| torn[start..end] == whole[start..end]).count();
        assert!(folder.selfplay("torn --games 30").contains(&format!("; {kept} were there")), "{hole:?}");
        folder.run("train torn --output torn.net --width 128 --epochs 1 --threads 1").success();
        assert!(folder.read("torn.net") == folder.read("whole.net"), "{hole:?}");
    }

    let disk_image = [&[0; 32768][..], RELEASED_NETWORK].concat();
    for other in [&disk_image[..32800], &disk_image, &[&whole, RELEASED_NETWORK].concat()] {
        folder.write("other", other);
        assert!(folder.run("selfplay other --games 1").failure(1).contains("not a Crownhead self-play game"));
        assert!(folder.read("other") == other);
    }
}

#[test]
fn new_games_steer_clear_of_known_positions() {
    let folder = Folder::new();
    folder.selfplay("old --games 40");
    // With the same seed, they would all be the same again.
    folder.selfplay("new --games 40 --known old");
    let distinct = |games: &str| -> u32 {
        let output = folder.run(&format!("train {games} --output a.net --width 128 --epochs 1")).success();
        output.split(' ').next().unwrap().parse().unwrap()
    };
    let (old, new, both) = (distinct("old"), distinct("new"), distinct("old new"));
    assert!(new > old / 2 && both > old + new * 2 / 3, "{old}, {new}, {both}");
    assert!(folder.run("selfplay other --known missing").failure(1).contains("cannot read games from missing"));
}

#[test]
fn an_absurd_number_of_threads_is_refused() {
    for command in ["selfplay games", "train games --output a.net", "tune"] {
        assert!(Folder::new().run(&format!("{command} --threads 100000")).failure(2).contains("from 1 to"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_memory_cap_gives_a_result_or_an_error() {
    let folder = Folder::new();
    folder.write("old.games", RELEASED_GAMES);
    let commands = [
        "selfplay games --games 20 --nodes 10 --threads 64",
        "train old.games --output a.net --epochs 1 --width 1024 --split --threads 32",
        "tune --pairs 2 --nodes 20 --threads 16",
        "play --side white --level 10 --movetime 10",
    ];
    for (kilobytes, command) in [45_000, 81_920, 307_200].into_iter().flat_map(|cap| commands.map(|line| (cap, line))) {
        let script = format!("ulimit -v {kilobytes}; exec \"$0\" {command}");
        let run = run(Command::new("sh").args(["-c", &script, BINARY]).current_dir(&folder.0), "");
        let is_refusal = run.status == Some(1) && run.stderr.starts_with("error: ");
        assert!(run.status == Some(0) || is_refusal, "{script}: {run:?}");
    }
}

#[test]
fn shards_and_threads_give_the_same_network_as_one_run() {
    let folder = Folder::new();
    folder.selfplay("whole --games 12 --threads 1");
    assert!(folder.selfplay("first --games 12 --shard 1/2 --threads 2").starts_with("6 games"));
    folder.selfplay("second --games 12 --shard 2/2 --threads 2");
    folder.write("joined", &[folder.read("second"), folder.read("first")].concat());
    for games in ["whole", "joined", "first second"] {
        folder.run(&format!("train {games} --output {}.net --epochs 2 --threads 2", &games[..5])).success();
    }
    assert!(
        folder.read("whole.net") == folder.read("joine.net") && folder.read("whole.net") == folder.read("first.net")
    );
}

#[test]
fn training_lowers_the_error_and_the_engine_plays_with_the_result() {
    let folder = Folder::new();
    folder.selfplay("games --games 100 --material");
    let output = folder.run("train games --output a.net --width 128 --epochs 20").success();
    let error = |line: &str| line.split([' ', ',']).nth(4).unwrap().parse::<f64>().unwrap();
    assert!(error(output.lines().last().unwrap()) < 0.9 * error(output.lines().nth(1).unwrap()), "{output}");

    folder.run("train games --from a.net --output wider.net --width 384 --split --epochs 1").success();
    let commands = "setoption name EvalFile value wider.net\ngo depth 5\n";
    let answers = run(Command::new(BINARY).current_dir(&folder.0), commands).success();
    assert!(answers.contains("bestmove") && !answers.contains("error"), "{answers}");
}

#[test]
fn practice_lowers_the_error_of_the_costs_alike_on_any_threads() {
    let folder = Folder::new();
    folder.write("games", RELEASED_GAMES);
    let output = folder.run("train-costs games --output one --rounds 3 --threads 1").success();
    let errors = Vec::from_iter(output.split_whitespace().filter_map(|word| word.parse::<f64>().ok()).skip(1));
    assert!(errors[1] < 0.9 * errors[0], "{output}");
    folder.write("two", include_bytes!("../src/proof/costs.bin"));
    folder.run("train-costs games --output two --rounds 3 --threads 2").success();
    assert!(folder.read("one") == folder.read("two"));

    folder.write("notes", b"my notes");
    assert!(folder.run("train-costs games --output notes").failure(1).contains("--force"));
    folder.write("none", b"");
    assert!(folder.run("train-costs none --output one").failure(1).contains("no position with more pieces"));
    assert!(folder.read("notes") == b"my notes" && folder.read("one") == folder.read("two"));
}

#[test]
fn killed_training_resumes_to_the_same_network() {
    let folder = Folder::new();
    folder.write("games", RELEASED_GAMES);
    let command = |name| format!("train games --output {name} --width 128 --epochs 40 --threads 1");
    folder.run(&command("whole.net")).success();

    let mut killed = Command::new(BINARY);
    let mut killed =
        killed.args(command("cut.net").split(' ')).current_dir(&folder.0).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(killed.stdout.as_mut().unwrap()).lines();
    assert!(lines.nth(1).unwrap().unwrap().starts_with("epoch 1:"));
    killed.kill().and_then(|()| killed.wait()).unwrap();
    let resumed = folder.run(&command("cut.net"));
    assert!(resumed.stderr.contains("resuming") && !resumed.stdout.contains("epoch 1:"), "{resumed:#?}");
    assert!(folder.read("cut.net") == folder.read("whole.net"));

    assert!(folder.run(&format!("{} --rate 0.001", command("cut.net"))).success().contains("epoch 1:"));
    folder.write("mine.net.checkpoint", b"my notes");
    assert!(folder.run(&command("mine.net")).failure(1).contains("--force"));
    assert_eq!(folder.read("mine.net.checkpoint"), b"my notes");
}

#[test]
fn a_later_run_starts_from_the_weights_before_they_were_rounded() {
    let folder = Folder::new();
    folder.write("games", RELEASED_GAMES);
    folder.run("train games --output first.net --width 128 --epochs 2").success();
    let continued = |name: &str| {
        folder.run(&format!("train games --from first.net --output {name} --epochs 1 --rate 0")).success();
        // Past the header and the counts, the weights are the first part of three.
        let checkpoint = folder.read(&format!("{name}.checkpoint"));
        checkpoint[48..checkpoint.len() / 3].to_vec()
    };
    assert!(folder.read("first.net.checkpoint")[48..].starts_with(&continued("exact.net")));
    let unrounded = continued("again.net");
    fs::remove_file(folder.0.path().join("first.net.checkpoint")).unwrap();
    assert!(continued("rounded.net") != unrounded && folder.read("rounded.net") == folder.read("first.net"));
}

#[test]
fn other_files_are_left_alone_and_damage_is_named() {
    let folder = Folder::new();
    folder.selfplay("games --games 3");
    folder.write("notes", b"my notes");
    assert!(folder.run("selfplay notes --games 1").failure(1).contains("not a Crownhead self-play game"));
    assert!(folder.run("train games --output notes").failure(1).contains("only a network is overwritten"));
    assert_eq!(folder.read("notes"), b"my notes");

    let mut altered = folder.read("games");
    altered[40] ^= 1;
    folder.write("altered", &altered);
    assert!(folder.run("train altered --output a.net").failure(1).contains("altered: at byte 0"));
    assert!(folder.run("selfplay altered --games 5").failure(1).contains("checksum"));
    assert!(folder.read("altered") == altered);
    folder.write("empty", b"");
    assert!(folder.run("train empty --output a.net").failure(1).contains("no positions"));
    assert!(folder.run("selfplay games --shard 3/2").failure(2).contains("I/N"));
}

#[test]
fn tuning_is_repeatable_and_its_test_sees_a_harmful_value() {
    let folder = Folder::new();
    let tuned = |threads| folder.run(&format!("tune --pairs 20 --nodes 100 --threads {threads}")).success();
    assert_eq!(tuned(1), tuned(2));
    let harmed = folder.run("tune --test --pairs 40 --nodes 500 --set rfp_margin=-500").success();
    assert!(harmed.split(' ').next().unwrap().parse::<f64>().unwrap() < -30.0, "{harmed}");
    assert!(folder.run("tune --set luck=1").failure(2).contains("rfp_margin"));
}

#[test]
fn a_sequential_test_ends_early_in_favour_of_the_better_side() {
    let folder = Folder::new();
    folder.write("weak.net", RELEASED_NETWORK);
    for (sides, verdict) in [
        ("--base-network weak.net", "H1 accepted"),
        ("--base rfp_margin=-500", "H1 accepted"),
        ("--network weak.net --base-network weak.net --set rfp_margin=-500", "H0 accepted"),
    ] {
        let result = folder.run(&format!("tune --test --sprt 0,100 --pairs 100000 --nodes 300 {sides}")).success();
        assert!(result.contains(verdict), "{sides}: {result}");
    }
    assert!(folder.run("tune --sprt 0,5").failure(2).contains("--test"));
    assert!(folder.run("tune --test --base-network missing.net").failure(1).contains("missing.net"));
}

#[test]
fn the_fit_of_chances_finds_the_score_that_wins_half_of_its_games() {
    // Black, who has the score, wins one game in ten at 20, half at 60 and nine in ten at 180.
    let game = |(score, wins): (&str, usize), number: usize| {
        let result = if number / 6 < wins { "1-0" } else { "1/2-1/2" };
        format!("[Result \"{result}\"]\n1. 11-15 {{+{score}/9 0.01s}} 23-19 {{-{score}/9 0.01s}} *\n\n")
    };
    let kinds = [("0.20", 1), ("0.60", 5), ("1.80", 9)];
    let folder = Folder::new();
    folder.write(
        "games.pdn",
        String::from_iter(kinds.iter().flat_map(|&kind| (0..60).map(move |number| game(kind, number)))).as_bytes(),
    );
    let report = folder.run("tune --chances games.pdn").success();
    let midpoint: f64 = report.split([' ', ']']).nth(4).unwrap().parse().unwrap();
    assert!((57.0..63.0).contains(&midpoint) && report.contains("| 40 | 10, 90, 0 | 10, 90, 0 |"), "{report}");
    folder.write("bare.pdn", b"1. 11-15 23-19 1-0");
    assert!(folder.run("tune --chances bare.pdn").failure(1).contains("scores of a match"));
}

#[test]
fn files_of_the_first_release_open_whole() {
    let folder = Folder::new();
    folder.write("old.net", RELEASED_NETWORK);
    folder.write("old.games", RELEASED_GAMES);
    let positions = ["B:W21-32:B1-12", "W:W13,19,20,22,24,31:B3,5,8,11,12,14", "B:WK19,K32:BK6,K11,K14"];
    let questions = positions.map(|fen| format!("position fen {fen}\neval\n")).concat();
    let commands = format!("setoption name EvalFile value old.net\n{questions}");
    assert_eq!(
        run(Command::new(BINARY).current_dir(&folder.0), &commands).success(),
        "eval cp 0\neval cp -27\neval cp 130\n"
    );

    let output = folder.run("train old.games --from old.net --split --output new.net --epochs 1").success();
    assert!(output.starts_with("259 distinct positions"), "{output}");
}
