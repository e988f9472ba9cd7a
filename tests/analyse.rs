//! What `analyse` finds, and the files that it writes.

use std::fs;
use std::process::Command;

use crate::common::{BINARY, Run, crownhead};
use serde_json::{Value, json};

/// 2... 22-18 gives a man away, since nothing can take back on 22.
const BLUNDER: &str = "[Black \"Ann\"]\n[White \"Bob\"]\n[Result \"1-0\"]\n\
                       [FEN \"B:W22,28,29,32:B1,4,5,10\"]\n1. 5-9 {mine} (4-8 28-24) 28-24 2. 10-15 22-18 3. 15x22 1-0\n";

/// Counts material, so that no result depends on the network.
fn analyse(flags: &[&str], input: &str) -> Run {
    crownhead(&[&["analyse", "--option", "Eval=material"], flags].concat(), input)
}

fn json_of(input: &str) -> Value {
    serde_json::from_str(&analyse(&["-", "--depth", "6", "--json"], input).success()).unwrap()
}

#[test]
fn finds_the_blunder_and_a_better_line() {
    let game = json_of(BLUNDER);
    let moves = game["moves"].as_array().unwrap();
    let marks: Vec<_> = moves.iter().map(|ply| ply["mistake"].as_str()).collect();
    assert_eq!(marks, [None, None, None, Some("blunder"), None]);
    assert_eq!(game["losing_ply"], 4);
    assert_eq!((&moves[3]["side"], &moves[3]["score"]), (&json!("white"), &json!({ "cp": 100 })));
    assert_eq!(moves[3]["better"]["score"], json!({ "cp": 0 }));

    let better: Vec<&str> = moves[3]["better"]["moves"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    assert_ne!(better[0], "22-18");
    let replayed = format!("{}\n{}", moves[2]["fen"].as_str().unwrap(), better.join(" "));
    analyse(&["-", "--check"], &replayed).success();

    let text = analyse(&["-", "--depth", "6"], BLUNDER).success();
    assert!(
        text.contains("Game 1: Ann v Bob (1-0)") && text.contains("White lost the game with 2... 22-18??"),
        "{text}"
    );
}

#[test]
fn a_drawn_game_has_no_losing_move() {
    assert_eq!(json_of(&BLUNDER.replace("1-0", "1/2-1/2"))["losing_ply"], Value::Null);
}

#[test]
fn a_win_thrown_away_loses_the_game() {
    let game = json_of("[FEN \"B:WK2:BK1,K14\"] 1-6 2x9x18");
    assert_eq!(game["moves"][0]["better"]["score"], json!({ "winner": "black", "plies": 7 }));
    assert_eq!(game["moves"][0]["score"], json!({ "winner": "white", "plies": 1 }));
    assert_eq!((&game["moves"][0]["mistake"], &game["losing_ply"]), (&json!("blunder"), &json!(1)));
}

#[test]
fn solves_problems_to_the_end() {
    for (fen, winner, plies) in
        [("B:WK2:BK1,K14", "black", 7), ("W:WK23,K27:B12,K28", "white", 57), ("B:WK8:BK4", "black", 1)]
    {
        let solution = &json_of(&format!("[FEN \"{fen}\"]"))["solution"];
        assert_eq!(solution["score"], json!({ "winner": winner, "plies": plies }));
        assert_eq!(solution["moves"].as_array().unwrap().len(), plies);
    }
    let text = analyse(&["--fen", "B:WK2:BK1,K14", "--movetime", "20"], "").success();
    assert!(text.contains("Black wins in 4 moves. Solution:\n1. 14-18"), "{text}");
    assert!(analyse(&["--fen", "W:W5:BK1"], "").success().contains("Black wins: White has no move."));
}

#[test]
fn the_solver_proves_what_the_search_only_scores() {
    let solution = |fen: &str| {
        let printed = analyse(&["--fen", fen, "--depth", "12", "--json"], "").success();
        serde_json::from_str::<Value>(&printed).unwrap()["solution"].take()
    };
    let backwards = |step: &str| Vec::from_iter(step.rsplit('-')).join("-");
    let (drawn, won) = ("W:W6,15,16:BK4,K14,K19", "W:W13,K15,K29:B1,18,22");
    for (fen, score) in [(drawn, json!({ "cp": 0 })), (won, json!({ "winner": "white", "plies": null }))] {
        let proved = solution(fen);
        assert_eq!((&proved["score"], &proved["proven"]), (&score, &json!(true)), "{fen}");
        let moves: Vec<&str> = proved["moves"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        let repeats = matches!(moves[..], [.., a, b, c, d] if [a, b] == [c, d].map(backwards));
        assert!(moves.len() > 12 || repeats, "{moves:?}");
        analyse(&["-", "--check"], &format!("{fen} {}", moves.join(" "))).success();
        assert_eq!(solution(fen), proved);
    }
    // The 40-move rule, of which the solver knows nothing, may come before this win.
    assert_eq!(solution("W:WK13,K15,K29:BK1,K18,K22:H79")["score"]["winner"], Value::Null);
}

fn ranked(input: &str, count: &str) -> Vec<Value> {
    let printed = analyse(&["-", "--depth", "6", "--lines", count, "--json"], input).success();
    serde_json::from_str::<Value>(&printed).unwrap()["lines"].as_array().unwrap().clone()
}

#[test]
fn ranks_the_moves_of_the_last_position() {
    let game = "B:W22,28,29,32:B1,4,5,10 5-9 28-24 10-15";
    let all = ranked(game, "1000");
    let scores: Vec<i64> = all.iter().map(|line| line["score"]["cp"].as_i64().unwrap()).collect();
    assert!(scores.is_sorted() && (scores[0], scores[6]) == (0, 100), "{scores:?}");
    let mut firsts: Vec<&str> = all.iter().map(|line| line["moves"][0].as_str().unwrap()).collect();
    firsts.sort();
    assert_eq!(firsts, ["22-17", "22-18", "24-19", "24-20", "29-25", "32-27", "32-28"]);
    for line in &all {
        let moves: Vec<&str> = line["moves"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        analyse(&["-", "--check"], &format!("{game} {}", moves.join(" "))).success();
    }
    assert_eq!(
        [ranked(game, "2").len(), ranked("11-15 22-18", "3").len(), ranked("B:WK6:BK1 1x10", "3").len()],
        [2, 1, 0]
    );

    let text = analyse(&["-", "--depth", "6", "--lines", "2"], game).success();
    assert!(text.contains("White's best moves") && text.contains("  2) 0.00 ") && !text.contains("  3)"), "{text}");
    assert!(analyse(&["-", "--depth", "6", "--lines", "2", "--html", "-"], game).success().contains("\"2) 0.00 ("));
    assert_eq!(json_of(game).get("lines"), None);
}

#[test]
fn says_proven_only_where_it_is() {
    let certain_draw = json!({ "black": 0, "draw": 1000, "white": 0 });
    let drawn = json_of("B:WK32:BK1 1-5");
    for known in [&drawn["solution"], &drawn["moves"][0]] {
        assert_eq!(
            (&known["score"], &known["proven"], &known["chances"]),
            (&json!({ "cp": 0 }), &json!(true), &certain_draw)
        );
    }
    // The score is zero here too, but nothing proves it.
    for game in ["11-15", "[Regicide \"true\"] B:WK32:BK1 1-5"] {
        assert_eq!(json_of(game)["moves"][0]["proven"], false, "{game}");
        assert!(!analyse(&["-", "--depth", "6", "--lines", "3"], game).success().contains("proven"), "{game}");
    }
    // The last move repeats for a draw, which says nothing of the position before it.
    let repeated = json_of(&format!("B:WK32,21-24:BK1,9-12 {}", "1-5 32-28 5-1 28-32 ".repeat(2)));
    assert_eq!([&repeated["moves"][6]["proven"], &repeated["moves"][7]["proven"]], [false, true]);
}

#[test]
fn a_score_has_the_chances_that_the_engine_shows() {
    let fen = "W:W21-32:B1-10,15";
    let commands = format!(
        "setoption name Eval value material\nsetoption name UCI_ShowWDL value true\nposition fen {fen}\ngo depth 6\n"
    );
    let chances = &ranked(fen, "1")[0]["chances"];
    let wdl = format!("cp 100 wdl {} {} {} ", chances["white"], chances["draw"], chances["black"]);
    assert!(crownhead(&[], commands).success().contains(&wdl), "{wdl}");
}

#[test]
fn a_depth_gives_the_same_result_on_any_number_of_threads() {
    let games = format!("{BLUNDER}11-15 23-19 8-11 22-17 9-13 17-14 10x17 21x14 *\n{BLUNDER}");
    let with = |threads| analyse(&["-", "--depth", "7", "--json", "--threads", threads], &games).success();
    assert_eq!(with("1").lines().count(), 3);
    assert_eq!(with("1"), with("3"));
}

#[test]
fn a_bad_game_does_not_stop_the_others() {
    let run = analyse(&["-", "--depth", "4"], &format!("11-15 22-18 9-13 *\n[GameType \"20\"] 32-28 *\n{BLUNDER}"));
    assert!(run.stdout.contains("Stopped at line 1: illegal move 9-13") && run.stdout.contains("22-18??"), "{run:#?}");
    assert!(run.failure(1).contains("2 games of standard input have errors"));
}

#[test]
fn takes_only_the_chosen_games() {
    let printed = analyse(&["-", "--check", "--json", "--game", "3,1"], "9-13 * 9-12 * 9-14 *").success();
    let numbers: Vec<Value> =
        printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["game"].take()).collect();
    assert_eq!(numbers, [1, 3]);
    assert!(analyse(&["-", "--game", "2"], "9-13").failure(1).contains("no game 2"));
}

#[test]
fn annotated_pdn_keeps_the_original_and_reads_back() {
    let annotated = analyse(&["-", "--depth", "6", "--pdn", "-"], BLUNDER).success();
    let flat = annotated.replace('\n', " ");
    for part in [
        "[AnalysisEngine \"Crownhead 0.1.0, depth 6, Eval=material\"]",
        "5-9 {mine} (4-8 28-24 {0.00. |}) {0.00. From the start: ",
        "Notes: (mine) (4-8 28-24) |}",
        "22-18?? (2... ",
        "{0.00}) {+1.00. The blunder that lost the game. Better (0.00): 2... ",
    ] {
        assert!(flat.contains(&part.replace("0.1.0", env!("CARGO_PKG_VERSION"))), "{part} is not in {annotated}");
    }
    let (original, again) = (json_of(BLUNDER), json_of(&annotated));
    assert_eq!((&again["moves"], &again["warnings"]), (&original["moves"], &json!([])));
}

fn annotated(input: &str, depth: &str) -> String {
    analyse(&["-", "--depth", depth, "--pdn", "-"], input).stdout
}

#[test]
fn analysing_again_replaces_the_analysis() {
    let games = [
        BLUNDER,
        &BLUNDER.replace("22-18", "22-18? {White wins} {a | b :)} $7"),
        "{a \"note\"} [Annotator \"Ann\"] 11-15 {+0.50} 22-18 {[%clk 0:01:00]} 9-13 23-19 *",
        "[FEN \"W:WK23,K27:B12,K28.\"] {First position} 0-1",
        "[FEN \"B:W18,33:B1\"] *",
    ];
    let once = annotated(&games.join("\n"), "6");
    assert_eq!(annotated(&once, "6"), once);
    assert_eq!(annotated(&annotated(&games.join("\n"), "1"), "6"), once);
    for own in ["White wins a | b :]", "+0.50", "22-18? $7", "Notes: (First position)"] {
        assert!(once.contains(own), "{own} is not in {once}");
    }
}

#[test]
fn a_users_addition_to_a_better_line_is_kept() {
    let once = annotated(BLUNDER, "6").replace('\n', " ");
    let first_move = once.split("22-18?? (").nth(1).unwrap().split_inclusive(' ').take(2).collect::<String>();
    for addition in ["{my idea}", "!", "$14", "(32-27)"] {
        let again = annotated(&once.replacen(&format!("({first_move}"), &format!("({first_move}{addition} "), 1), "6");
        assert!(again.contains(addition), "{addition} is not in {again}");
        assert_eq!(annotated(&again, "6"), again);
    }
}

#[test]
fn replaces_the_analysis_of_the_first_release() {
    let original = format!("{BLUNDER}[FEN \"B:WK2:BK1,K14\"] *");
    let moves = |pdn: &str| pdn.lines().filter(|line| !line.starts_with('[')).collect::<Vec<_>>().join(" ");
    let again = annotated(include_str!("data/annotated-0.1.0.pdn"), "6");
    assert_eq!(moves(&again), moves(&annotated(&original, "6")));
}

#[test]
fn a_solution_is_the_main_line() {
    let solved = annotated("B:WK2:BK1,K14", "8");
    let game: Value = serde_json::from_str(&analyse(&["-", "--check", "--json"], &solved).success()).unwrap();
    assert_eq!(game["plies"], 7);
    assert!(solved.contains("14-18 {Solution. Black wins in 4 moves. |}"), "{solved}");
}

#[test]
fn the_page_stands_alone_and_holds_names_as_text() {
    let hostile = "</script><!--<img src=x onerror=alert(1)>";
    let page =
        analyse(&["-", "--depth", "2", "--html", "-"], &BLUNDER.replace("Ann", hostile).replace("mine", hostile))
            .success();
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains("://"));
    let data = page.split("class=\"game\">").nth(1).unwrap().split("</script>").next().unwrap();
    let game: Value = serde_json::from_str(data).unwrap();
    assert!(game["heading"].as_str().unwrap().contains(hostile));
    assert_eq!(game["steps"][1]["notes"], json!([hostile]));
    assert_eq!(game["steps"][1]["lines"][0]["steps"][1]["move"], "28-24");
}

#[test]
fn names_cannot_control_the_terminal() {
    let text = analyse(&["-", "--depth", "1"], &BLUNDER.replace("Ann", "\u{1b}[2JAnn")).success();
    assert!(text.contains("Ann") && !text.contains('\u{1b}'));
}

#[test]
fn never_changes_its_input() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("in.pdn");
    fs::write(&input, BLUNDER).unwrap();
    let command = |flags: &[&str]| {
        let mut command = Command::new(BINARY);
        command.current_dir(&folder).args(["analyse", "--depth", "1"]).args(flags);
        command
    };
    let refuses = |command: &mut Command, cause| {
        let output = command.output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
        assert_eq!(output.status.code(), Some(1));
    };
    refuses(&mut command(&["in.pdn", "--pdn", "in.pdn"]), "input file");
    refuses(&mut command(&["in.pdn", "--pdn", "out", "--html", "./in.pdn"]), "input file");
    refuses(&mut command(&["in.pdn", "--pdn", "out", "--html", "./out"]), "both name");
    refuses(&mut command(&["missing.pdn", "--pdn", "in.pdn"]), "cannot read missing.pdn");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&input, folder.path().join("link")).unwrap();
        refuses(&mut command(&["link", "--pdn", "in.pdn"]), "input file");
        refuses(command(&["-", "--pdn", "in.pdn"]).stdin(fs::File::open(&input).unwrap()), "input file");
        refuses(command(&["in.pdn"]).stdout(fs::File::options().append(true).open(&input).unwrap()), "input file");
    }

    crate::common::run(&mut command(&["in.pdn", "--pdn", "out.pdn", "--html", "out.html"]), "").success();
    assert!(fs::read_to_string(folder.path().join("out.pdn")).unwrap().contains("[Annotator \"Crownhead"));
    assert!(fs::read_to_string(folder.path().join("out.html")).unwrap().ends_with("</html>\n"));
    assert_eq!(fs::read_to_string(&input).unwrap(), BLUNDER);
}

#[cfg(unix)]
#[test]
fn an_interrupt_keeps_the_finished_games() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let folder = tempfile::tempdir().unwrap();
    // The first game is over and needs no search; the second would take an hour.
    fs::write(folder.path().join("in.pdn"), "W:W5:BK1 *\n11-15 *").unwrap();
    let arguments = ["analyse", "in.pdn", "--json", "--movetime", "3600000", "--pdn", "out.pdn"];
    let mut child = Command::new(BINARY)
        .current_dir(&folder)
        .args(arguments)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let first = BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
    // SAFETY: `kill` takes no pointers, and the id is that of our own child, which is not yet reaped.
    unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) };
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(first.unwrap().unwrap().contains("\"error\":null"));
    assert!(fs::read_to_string(folder.path().join("out.pdn")).unwrap().contains("W:W5:BK1"));
    assert!(folder.path().join("out.pdn.journal").exists());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn wrong_usage_has_status_two() {
    for flags in [
        &[][..],
        &["-", "--depth", "0"],
        &["-", "--depth", "2", "--movetime", "5"],
        &["--fen", "B:W33:B1"],
        &["-", "--lines", "0"],
        &["-", "--lines", "2", "--check"],
    ] {
        analyse(flags, "").failure(2);
    }
}

fn with_network(flags: &[&str], input: &str) -> Value {
    serde_json::from_str(&crownhead(&[&["analyse", "-", "--json"], flags].concat(), input).success()).unwrap()
}

fn marked(moves: &Value) -> Vec<&str> {
    let marked = moves.as_array().unwrap().iter().filter(|ply| !ply["mistake"].is_null());
    marked.map(|ply| ply["move"].as_str().unwrap()).collect()
}

#[test]
fn variations_are_judged_at_any_depth_and_so_are_their_verdicts() {
    let game = with_network(&["--depth", "6"], "11-15 23-19 8-11 22-17 4-8 (12-16 19x12 15-19 24x8 {drawn}) 17-13");
    let variation = &game["moves"][4]["variations"][0];
    assert_eq!((marked(&game["moves"]), &variation[0]["mistake"]), (vec![], &json!("blunder")));
    assert_eq!((&variation[0]["ply"], &variation[3]["disputed_result"]), (&json!(5), &json!("1/2-1/2")));
    assert_eq!(variation[0]["punishment"]["moves"][0], "19x12");

    let nested = BLUNDER.replace("(4-8 28-24)", "(4-8 28-24 (32-27 10-15 22-18 {Black wins}))");
    let inner = &json_of(&nested)["moves"][0]["variations"][0][1]["variations"][0];
    assert_eq!((marked(inner), &inner[2]["disputed_result"]), (vec!["22-18"], &Value::Null));
    let text = analyse(&["-", "--depth", "6"], &nested).success();
    assert!(
        text.contains("    |    |  2... 22-18??") && text.contains("Mistakes in the variations: Black 0, White 1."),
        "{text}"
    );
    let once = annotated(&nested, "6");
    assert!(once.matches("22-18?? (").count() == 2 && once.contains("| Black wins}"), "{once}");
    assert_eq!(annotated(&once, "6"), once);

    let main_line = analyse(&["-", "--depth", "6", "--main-line", "--pdn", "-"], &once).success();
    assert!(main_line.replace('\n', " ").contains("22-18 {Black wins}))"), "{main_line}");
}

#[test]
fn a_shot_is_pointed_out_in_a_game_that_was_going_badly() {
    let game = "10-15 22-18 15x22 26x17 12-16 31-26 8-12 24-20 16-19 23x16 12x19 20-16 11x20 25-22 19-24 28x19 9-14 17x10 6x31";
    let moves = with_network(&["--nodes", "3000"], game)["moves"].take();
    assert_eq!((&moves[13]["move"], &moves[13]["allows_shot"]), (&json!("25-22"), &json!(true)));
    assert_eq!(moves[13]["mistake_proven"], false);
}

#[test]
fn endings_are_judged_by_the_databases_and_the_forty_move_rule() {
    let drawn = with_network(&["--depth", "4"], "[FEN \"B:W22,24,K29:BK2,K30\"] 30-26 22-18 26-23 18-15 23-19 15-10");
    assert_eq!(marked(&drawn["moves"]), [""; 0]);
    let late = "[FEN \"B:WK1:BK27,K28:H50\"] 28-32 1-6 27-23 6-1 23-18 1-6 18-14 6-1 14-10 1-5 32-28 5-1 28-24 1-5 10-6 5-1 6-10 1-5";
    let moves = with_network(&["--depth", "4"], late)["moves"].take();
    assert_eq!((marked(&moves), &moves[0]["mistake_proven"]), (vec!["28-32"], &json!(true)));
    assert!(crownhead(&["analyse", "-", "--depth", "4"], late).success().contains("draw by the 40-move rule"));
}

#[test]
fn the_only_move_to_hold_or_to_win_gets_a_star() {
    let star = |game| with_network(&["--depth", "4"], game)["moves"][0]["star"].take();
    assert_eq!([star("B:WK12,28,29:BK7,K26 7-11"), star("B:WK12,K24:BK7,16,K26 16-20")], ["hold", "win"]);
    assert_eq!([star("11-15"), star("B:WK8:BK4 4x11")], [Value::Null, Value::Null]);
}

#[test]
fn a_better_line_never_comes_back_to_the_game() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut better_lines = 0;
    for _ in 0..6 {
        let mut game = crownhead::rules::Game::default();
        while let Some(mv) = random.choice(game.legal_moves()).filter(|_| game.played().len() < 40) {
            game.play(mv).unwrap();
        }
        let moves =
            with_network(&["--nodes", "200"], &crownhead::notation::line_text(&game.start(), game.played()))["moves"]
                .take();
        for (index, better) in moves
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|ply| Some((ply["ply"].as_u64()? as usize, ply["better"]["moves"].as_array()?)))
        {
            let line = Vec::from_iter(better.iter().filter_map(Value::as_str)).join(" ");
            let line =
                crownhead::notation::pdn::parse_game(&format!("{} {line}", game.positions()[index - 1]), game.rules())
                    .unwrap();
            assert!(line.positions()[1..].iter().all(|position| !game.positions()[index..].contains(position)));
            better_lines += 1;
        }
    }
    assert!(better_lines > 10, "{better_lines}");
}
