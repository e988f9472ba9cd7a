//! What players are sent: dialects, options, limits and time.

use super::support::{Folder, assert_has, mock};
use crate::common::BINARY;

#[test]
fn each_player_gets_its_own_options_limit_and_name() {
    let folder = Folder::new();
    let mut command =
        folder.command(&[&mock("log=a.log"), &mock("log=b.log")], "--games 2 --nodes 500 --limit-b depth=3");
    command.args(["--option", "skill level=2", "--option-b", "Skill Level=a b", "--name-a", "\"New\"", "--pdn=m.pdn"]);
    assert_has(&crate::common::run(&mut command, "").success(), "\"New\" against Mock");
    let [a, b] = ["a.log", "b.log"].map(|log| folder.read(log));
    assert_has(&a, "setoption name Skill Level value 2\nisready\nucinewgame\n");
    assert_has(&b, "setoption name Skill Level value 2\nisready\nsetoption name Skill Level value a b\n");
    assert_has(&a, "\ngo nodes 500\n");
    assert_has(&b, "\ngo depth 3\n");
    assert!(a.ends_with("quit\n"));
    assert_eq!(folder.tags("m.pdn", "Black"), [r#"\"New\""#, "Mock"]);
}

#[test]
fn both_dialects_get_their_clocks() {
    for strict in ["", "strict=1"] {
        let folder = Folder::new();
        folder.write("start.txt", "B:W21-32:B1-12");
        let players = [&mock("log=a.log")[..], &mock(&format!("log=b.log dialect=ugi {strict}"))];
        folder.json(&players, "--openings start.txt --limit-a tc=600+1 --limit-b tc=300+0.5");
        assert_has(&folder.read("a.log"), "position startpos\ngo btime 600000 wtime 300000 binc 1000 winc 500\n");
        assert_has(&folder.read("b.log"), "uginewgame\nisready\nposition startpos\n");
        assert_has(&folder.read("b.log"), "go p1time 300000 p2time 600000 p1inc 500 p2inc 1000\n");
    }
}

#[test]
fn a_repeating_control_counts_down_and_adds_its_time_again() {
    let folder = Folder::new();
    folder.write("start.txt", "B:W21-32:B1-12");
    let players = [&mock("log=a.log")[..], &mock("log=b.log dialect=ugi fault=illegal at=8")];
    folder.json(&players, "--openings start.txt --games 1 --tc 3/1000+100");
    for (log, time) in [("a.log", "btime"), ("b.log", "p2time")] {
        let field = |name: &str| -> Vec<u64> {
            let text = folder.read(log);
            let words: Vec<&str> = text.split_whitespace().collect();
            words.windows(2).filter(|it| it[0] == name).map(|it| it[1].parse().unwrap()).collect()
        };
        assert_eq!(field("movestogo"), [3, 2, 1, 3, 2, 1, 3, 2]);
        let hundreds_of_seconds: Vec<u64> = field(time).iter().map(|time| time.div_ceil(100_000)).collect();
        assert_eq!(hundreds_of_seconds, [10, 11, 12, 23, 24, 25, 36, 37]);
    }
}

#[test]
fn an_engine_that_can_spread_its_time_is_told_when_the_limit_is_an_average() {
    let folder = Folder::new();
    let players = [&mock("log=a.log option=AverageMoveTime")[..], &mock("log=b.log")];
    let sent = |flags: &str| {
        ["a.log", "b.log"].iter().for_each(|log| folder.write(log, ""));
        folder.json(&players, &format!("--games 2 {flags}"));
        assert!(!folder.read("b.log").contains("AverageMoveTime"));
        let log = folder.read("a.log");
        log.lines()
            .filter_map(|line| line.strip_prefix("setoption name AverageMoveTime value "))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(sent("--movetime 5"), "true");
    assert_eq!(sent("--movetime 5 --option-a AverageMoveTime=false"), "true false");
    assert_eq!(sent("--tc 600+1"), "");
}

#[test]
fn the_account_asks_more_of_a_quick_player_and_less_of_a_slow_one() {
    let folder = Folder::new();
    let players = [&mock("log=a.log")[..], &mock("log=b.log share=300")];
    let result = folder.json(&players, "--games 2 --limit-a movetime=60000 --limit-b movetime=10");
    let requests = |log| -> Vec<u64> {
        folder.read(log).lines().filter_map(|line| line.strip_prefix("go movetime ")?.parse().ok()).collect()
    };
    // The account goes on from game to game, so the requests never start again.
    let (quick, slow) = (requests("a.log"), requests("b.log"));
    assert_eq!([quick[0], slow[0]], [60000, 10]);
    assert!(quick.is_sorted() && quick[quick.len() - 1] > 120000, "{quick:?}");
    assert!(slow[1..].iter().all(|&request| request < 10), "{slow:?}");
    let slept = 3.0 * slow.iter().sum::<u64>() as f64 / slow.len() as f64;
    assert!(result["b"]["ms_per_move"].as_f64().unwrap() >= slept);
}

#[test]
fn a_bad_option_fails_the_command() {
    let folder = Folder::new();
    let refusal = |player: &str, option| folder.run(&[player, BINARY], &format!("--option-a {option}")).failure(1);
    assert_has(&refusal(&mock(""), "Hash=16"), "cannot set Hash=16: its options are Skill Level");
    for plain in ["plain=1", "plain=1 dialect=hub strict=1"] {
        assert_has(&refusal(&mock(plain), "Nonsense=2"), "cannot set Nonsense=2: it lists no options");
    }
    assert_has(&refusal(BINARY, "Hash=lots"), "cannot set Hash=lots: ");
}

#[test]
fn house_rules_bind_the_referee_and_the_players() {
    let folder = Folder::new();
    folder.write("kings.txt", "B:WK18,32:B1,15");
    let run = folder.run(&[BINARY, &mock("")], "--openings kings.txt --depth 2 --regicide --count-wins --pdn m.pdn");
    assert_has(&run.stderr, "Mock has no option Regicide");
    assert_eq!(run.stderr.matches("warning").count(), 2);
    assert_eq!(folder.tags("m.pdn", "Reason"), ["Black wins: a king was captured"; 2]);
    assert_eq!(folder.tags("m.pdn", "Regicide"), ["true"; 2]);
}

#[test]
fn a_player_that_lists_no_options_plays_under_house_rules_with_a_warning() {
    let run = Folder::new().run(&[&mock("plain=1"), &mock("fault=illegal")], "--games 1 --regicide");
    assert_has(&run.stderr, "Mock (A) has no option Regicide");
    run.success();
}

#[test]
fn wrong_usage_is_refused() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("a", "<B>"),
        ("a b --games 0", "--games"),
        ("a b --movetime 0", "--movetime"),
        ("a b --movetime 5 --depth 3", "cannot be used with"),
        ("a b --tc 0/60", "MOVES/S+INC"),
        ("a b --tc 40/60/1", "MOVES/S+INC"),
        ("a b --option-c Hash=1", "player C, but there are 2 players"),
        ("a b c --sprt 0,5", "a test of two players"),
        ("a b c --games 100000000", "at most 100000000 games"),
        (&"a ".repeat(257), "at most 256 players"),
        ("--gauntlet --combine m.pdn", "cannot be used with"),
        ("--name-c x --combine m.pdn", "cannot be used with"),
        ("a b --tc nan+1", "S+INC"),
        ("a b --tc 0+1", "at least 0.001"),
        ("a b --sprt 5,0", "less than"),
        ("a b --sprt 0,5 --shard 1/2", "cannot be used with"),
        ("a b --limit-a time=5", "movetime=MS"),
        ("a b --option Hash", "NAME=VALUE"),
        ("a b --option regicide=true", "use --regicide"),
        ("a b --adjudicate-win 300,0", "CP,MOVES"),
        ("a 'b", "quote"),
        ("a b --combine m.pdn", "cannot be used with"),
        ("--depth 3 --combine m.pdn", "cannot be used with"),
        ("--pdn all.pdn --combine m.pdn", "cannot be used with"),
    ] {
        assert_has(&folder.run(&[], flags).failure(2), cause);
    }
}

#[test]
#[cfg(unix)]
fn a_player_does_not_find_the_default_folder_of_databases() {
    let (databases, folder) = (crate::common::six_kings_folder(), tempfile::tempdir().unwrap());
    let binary = crate::common::BINARY;
    let mut command = std::process::Command::new(binary);
    command.args(["match", binary, binary, "--games", "2", "--nodes", "10", "--log", "log"]).current_dir(&folder);
    let run = crate::common::run(command.env("CROWNHEAD_ENDGAMES", databases.path()), "");
    assert!(run.status == Some(0) && run.stderr.contains("only if its EndgamePath says so"), "{run:#?}");
    let log = std::fs::read_to_string(folder.path().join("log")).unwrap();
    assert!(log.contains("bestmove") && !log.contains("using the endgame databases"));
}
