//! What the PDN reader takes and refuses, seen through `analyse --check`.

use crate::common::crownhead;
use crownhead::rules::Game;
use serde_json::Value;

/// The position after 11-15 22-18 15x22 25x18.
const EXCHANGE: &str = "B:W18,21,23,24,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,12";

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn check(input: impl AsRef<[u8]>) -> Vec<Value> {
    let run = crownhead(&["analyse", "-", "--check", "--json"], input);
    let games = objects(&run.stdout);
    let is_sound = !games.is_empty() && games.iter().all(|game| game["error"].is_null());
    assert_eq!(run.status, Some(if is_sound { 0 } else { 1 }), "{run:#?}");
    games
}

/// The plies of each game, after checking that none has an error.
#[track_caller]
fn plies(input: &str) -> Vec<u64> {
    let games = check(input);
    assert!(games.iter().all(|game| game["error"].is_null()), "{input}\n{games:#?}");
    games.iter().map(|game| game["plies"].as_u64().unwrap()).collect()
}

fn rewritten(input: impl AsRef<[u8]>) -> String {
    crownhead(&["analyse", "-", "--check", "--pdn", "-"], input).stdout
}

#[test]
fn reads_a_game_however_it_is_written() {
    for text in [
        "[Event \"x\"]\n1. 11-15 22-18 2. 15x22 25x18 *",
        "[Event \"x\"]\r\n\r\n1.11-15 22-18\r\n2.15x22 25x18 1/2-1/2\r\n\u{1a}",
        "[Event \"x\"]\r% note\r1. 11-15 22-18\r2. 15x22 25x18 ½–½",
        "[ Event\n\"x\" ][round 1] 01. 11x15 22:18 02. 15-22 25-18 2-0",
        "11-15 22-18 15x22 25x18",
        "11-15 22-18 15x22 25x18 1-0 (on time)",
        "11–15, 22—18; 15×22, 25X18. Black wins on time.",
        "11 - 15\u{a0}22- 18 15 x 22 25x\n18",
        "1\t11-15\t22-18\n2\t15x22\t25x18\n",
        "1) 11-15 22-18 2: 15x22 25x18",
        "1. 11-15! 1... 22-18(?) 2. 15x22 $7 2. ... 25x18 !? 0-0",
        "1. 11-15* 22-18 2. 15x22* 25x18*",
        "11-15a 22-18 15x22 25x18Redoverstepped. 0-1",
        "{one} 11-15 (9-13 {two} (9-14) 1-0) 22-18 (see page 12) % three\n15x22 {[Event \"no\"]} 25x18 {four} * {five}",
        "*** My games (1946-50) ***\n=====\n1. Ohio\n\n[Event \"x\"]\n11-15 22-18 15x22 25x18 *\n\nPrinted 12/25",
        "Game 1: 11-15 22-18 15x22 25x18",
        "[GameType \"21,B,8,8,N1,0\"]\n[FEN \"B:W21-32:B1-12.\"] 11-15 22-18 15x22 25x18",
        "[FEN \"?:W21-32:B1-12\"] 11-15 22-18 15x22 25x18",
        "/FEN \"W:W21-32:B1-12\"/ /FEN \"B::\"/ 11-15 22-18 15x22 25x18",
        "11-15 22-18 15x22 /FEN \"W:W21,23-32:B1-10,12,22\"/ 25x18",
        "B:W21-32:B1-12 11-15 22-18 15x22 25x18",
        "11--15 22-18---A 15x22---1 25x18 --B Drawn.",
        "11-15 22-18\u{2014}2, 15x22-c 25x18",
        "[FEN \"B:W21-32:B1-12:H0:F1\"] Black to play\n11-15 22-18 15x22 25x18",
        "[Variant \"American/English\"] c3-d4 f6-e5 d4xf6 g7xe5",
        "f6-e5 c3d4 e5xc3 b2:d4",
        "[GameType \"21,B,8,8,A0,0\"] c3-d4 f6-e5 d4xf6 g7xe5",
    ] {
        let games = check(text);
        assert_eq!(games.len(), 1, "{text}\n{games:#?}");
        let seen = (games[0]["plies"].as_u64(), games[0]["fen"].as_str(), games[0]["error"].as_str());
        assert_eq!(seen, (Some(4), Some(EXCHANGE), None), "{text}");
        assert_eq!(games[0]["warnings"].as_array().unwrap().len(), 0, "{text}");
        assert_eq!(check(rewritten(text))[0]["fen"], EXCHANGE, "{text}");
    }
}

#[test]
fn finds_where_games_end() {
    assert_eq!(plies("W:W5:BK1 * 11-15 {c}* 9-13*\n10-14*"), [0, 1, 1, 1]);
    assert_eq!(plies("11-15 *\n\n{not played} *"), [1, 0]);
    assert_eq!(plies("11-15 * 9-13 22-18 1-0 * 10-14 0-1"), [1, 2, 1]);
    assert_eq!(plies("[Event \"a\"] 11-15 [Event \"b\"] 9-13 22-18"), [1, 2]);
    assert_eq!(plies("1. 11-15 23-19 2. 8-11\n1. 9-13 22-18\n"), [3, 2]);
    assert_eq!(plies("Game 1\n11-15 23-19\n\nGame 2\n9-13\n"), [2, 1]);
    assert_eq!(plies("Game 1\n11-15 23-19\n8-11\nGame 2\n9-13\n22-18"), [3, 2]);
    assert_eq!(plies("[Event \"a\"]\n[FEN \"B:WK2:BK1\"]\n[Event \"b\"]\n[FEN \"B:WK2:BK3\"]"), [0, 0]);
    assert_eq!(plies("B:WK2:BK1,K14\nW:WK23,K27:B12,K28.\n"), [0, 0]);
    assert_eq!(plies("[Black \"a\"]\n\n[White \"b\"]\n\n11-15\n\n23-19\n"), [2]);
    assert_eq!(plies("[FEN \"B:W29:BK1\"] 1-6 29-25 6-1 1-1"), [3]);
    assert_eq!(plies("[FEN \"B:W6,15:B1\"] 1-19 1-0"), [1]);
}

#[test]
fn a_fen_is_never_a_title() {
    let fen = "B:W21-23,25-32:B1-9,11,12";
    for setup in ["{}", "Position: {}.", "FEN \"{}\"", "Game 1\n\nfen={}:H0:F1\n", "Black wins: {} moves"] {
        let games = check(setup.replace("{}", fen) + " 11-15 22-18 15x22");
        assert_eq!(games[0]["fen"], "W:W21,23,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,12,22", "{setup}");
    }
    for broken in ["B:W21-32;B1-12", "B: W21-32", "Try B:W21-32:B1-12,K", "W:Wa1:Bb8"] {
        assert!(check(format!("{broken}\n11-15"))[0]["error"].is_string(), "{broken}");
    }
}

#[test]
fn a_note_never_joins_the_game() {
    for note in ["Drawn.\nA: ", "Drawn.\n", "\nNote A - ", "\n(A) ", "\nA) ", "\n\nVar. 1: ", "Drawn.\n\n"] {
        let input = format!("9-14 22-17 11-15 25-22 {note}15-19 24x15");
        for text in [rewritten(&input), input.clone()] {
            assert_eq!(check(&text)[0]["plies"], 4, "{text}");
        }
        assert!(crownhead(&["analyse", "-", "--check"], input).failure(1).contains(", line "));
    }
    let with_opening_moves = check("11-15 23-19 8-11 22-17 Drawn.\n\nA - 9-14 22-17 11-15 25-22 draws.");
    assert!(with_opening_moves.len() == 1 && with_opening_moves[0]["error"].is_string());
    assert_eq!(plies("10-14 24-19---A 6-10 22-17 9-13---1 28-24 Drawn."), [6]);
}

#[test]
fn a_move_in_a_title_is_reported() {
    let games = check("\nThe 11-15 22-18 opening\n[Event \"x\"]\n9-13");
    assert_eq!((&games[0]["plies"], &games[0]["warnings"][0]["line"]), (&1.into(), &2.into()));
}

#[test]
fn says_that_columns_are_not_read() {
    let games = check("11-15   4- 8\n23-19  17-13\n8-11  15-18\n22-17  24-20");
    assert!(games[0]["error"].as_str().unwrap().contains("moves in columns are not read"));
}

#[test]
fn the_half_move_clock_counts_and_is_kept() {
    let text = "[FEN \"B:W18,K27,30:B6,K11,12:H79:F60\"] 11-7";
    assert!(rewritten(text).contains("60. 11-7"));
    for text in [text.to_owned(), rewritten(text)] {
        assert!(crownhead(&["analyse", "-", "--depth", "1"], text).success().contains("Draw: 40 moves"));
    }
}

#[test]
fn keeps_to_the_restrictions_on_writing() {
    for (input, expected) in [
        (
            "[Result \"2-0\"][FEN \"B: W14, 15,23:B10.\"] 10x19x26",
            "[GameType \"21\"]\n[Result \"1-0\"]\n[FEN \"B:W14,15,23:B10\"]\n1. 10x26 *",
        ),
        ("[FEN \"B:W6,7,14,15:B2\"] 2-9-18 (02:11:18)", "1. 2x9x18 (2x11x18) *"),
        ("[GameType \"21,B,8,8,A0,0\"] c3-d4 (e3-d4) f6-e5", "[GameType \"21\"]\n1. 11-15 (10-15) 22-18 *"),
        ("11-15 {won 1-0 :)} 23-19 (22-18 {(a)})", "1. 11-15 {won '1-0' :]} 23-19 (22-18 {[a]}) *"),
    ] {
        let output = rewritten(input);
        assert!(output.ends_with(&format!("{expected}\n\n")), "{output}");
        assert_eq!(rewritten(&output), output);
    }
}

#[test]
fn reads_every_encoding() {
    let text = "[Black \"Zoë – “Ace”\"]\r\n11–15 22–18 15×22 25×18";
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{text}");
    for bytes in [
        text.as_bytes().to_vec(),
        marked.as_bytes().to_vec(),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        b"[Black \"Zo\xeb \x96 \x93Ace\x94\"]\r\n11\x9615 22\x9618 15\xd722 25\xd718".to_vec(),
    ] {
        // Enough copies that characters and line ends straddle the reader's buffers.
        let games = check(bytes.repeat(2000));
        assert_eq!(games.len(), 2000);
        assert!(games.iter().all(|game| game["tags"]["Black"] == "Zoë – “Ace”" && game["fen"] == EXCHANGE));
        assert_eq!(games[1999]["line"], 2000);
    }
    for text in ["9-13", "{½} 9-13", "W:WK23,K27:B12,K28 {±}\r\n", &"11-15 23-19 *\r\n".repeat(50)] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(check(utf16(&format!("\u{feff}{text}"), order)), check(text));
            // With so few letters and no mark it may be refused, but is never misread.
            let unmarked = crownhead(&["analyse", "-", "--check", "--json"], utf16(text, order));
            let plain = crownhead(&["analyse", "-", "--check", "--json"], text).success();
            assert!(unmarked.stdout == plain || unmarked.stdout.is_empty() && unmarked.status == Some(1), "{text}");
        }
    }
    let joined = check(["[Black \"Zoë\"] 9-13 *\n".as_bytes(), b"[Black \"Zo\xeb\"] 9-13 *\n"].concat());
    assert_eq!(joined[1]["tags"]["Black"], "Zoë");
    assert!(joined[0]["warnings"][0]["cause"].as_str().unwrap().contains("the file mixes encodings"));
    // A power cut can leave zeros after the last game.
    assert_eq!(plies(&("9-13 *\n".repeat(200) + &"\0".repeat(4096))), [1; 200]);
}

#[test]
fn reports_a_fault_with_its_line_and_goes_on() {
    let deep = format!("11-15 {}{}", "(9-13 ".repeat(101), ")".repeat(101));
    let long = format!("11-15 {}", "{long} ".repeat(200_000));
    for (game, plies, cause) in [
        ("11-15 22-18 9-13", 2, "you must capture: 15x22"),
        ("[FEN \"B:W6,7,14,15:B2\"] 2x18", 0, "2x9x18 or 2x11x18"),
        ("[FEN \"B:W18,33:B1\"]", 0, "square 33"),
        ("[FEN \"?:W18:B1\"]", 0, "who is to move"),
        ("11-15 22-l8 15x22", 1, "'22-l8' is not a move"),
        ("11-15 22 18", 1, "'22' is not a move"),
        ("11-15 22-18 15x22x", 2, "is not a move"),
        ("11-15 banana 22-18", 1, "'banana' is not a move, and 22-18 comes after it"),
        ("9-14 22-17 11-15 25-22 Drawn. A: 15-19 24x15", 4, "15-19 comes after it"),
        ("11-15 22-18---1-5", 2, "is not a move"),
        ("11-15 { a { b } }", 1, "'}' is not a move"),
        ("11-15 {open", 1, "comment is not closed"),
        ("11-15 (9-13", 1, "variation is not closed"),
        ("11-15 )", 1, "closes no variation"),
        ("[Site \"open", 0, "bad tag"),
        ("[Regicide \"maybe\"]", 0, "true or false"),
        ("[GameType \"20\"] 32-28", 0, "international"),
        ("[GameType \"25,W,8,8,A0,0\"] c3-d4", 0, "Russian"),
        ("[Variant \"Frisian\"] 11-15", 0, "another variant"),
        ("32-28 19-23", 0, "10x10"),
        ("[FEN \"W:W31-50:B1-20\"]", 0, "10x10"),
        ("c3-d4 f6-g5", 0, "another variant"),
        ("21-17 12-15", 0, "Italian"),
        (&deep, 0, "limit of 100"),
        (&long, 0, "limit of 1 MiB"),
    ] {
        let input = format!("9-13 *\n[Event \"bad\"]\n{game}\n\n[Event \"good\"]\n11-15 {{a}} 22-18 15x22 25x18 *");
        let run = crownhead(&["analyse", "-", "--check", "--json"], input);
        let games = objects(&run.stdout);
        assert_eq!(games.len(), 3, "{cause}: {games:#?}");
        assert!(games[1]["error"].as_str().is_some_and(|error| error.contains(cause)), "{cause}: {}", games[1]);
        assert_eq!(games[1]["plies"], plies, "{cause}");
        assert_eq!((&games[2]["game"], &games[2]["fen"]), (&3.into(), &EXCHANGE.into()), "{cause}");
        let errors = run.failure(1);
        assert!(errors.starts_with("error: game 2, line 3: "), "{errors}");
    }
}

#[test]
fn an_illegal_variation_is_only_a_warning() {
    let run = crownhead(&["analyse", "-", "--check"], "11-15\n(9-13 9-14) 22-18");
    assert!(run.stderr.starts_with("warning: game 1, line 2: illegal move 9-14"), "{run:#?}");
    assert_eq!(run.success(), "Games: 1. Replayed: 1. With errors: 0.\n");
}

#[test]
fn obeys_house_rule_tags() {
    assert_eq!(plies("[ForcedCapture \"false\"] 11-15 22-18 9-13"), [3]);
    let games = check("[Regicide \"true\"][FEN \"B:WK14,30:B10\"] 10x17 30-25");
    assert!(games[0]["error"].as_str().unwrap().contains("a king was captured"));
}

#[test]
fn says_when_a_file_holds_no_games() {
    for (input, cause) in
        [(&b""[..], "no games"), (b"Dear Ann,\nhello.\n", "no games"), (b"PK\x03\x04\0\0\0\0", "not text")]
    {
        assert!(crownhead(&["analyse", "-", "--check"], input).failure(1).contains(cause));
    }
}

#[test]
fn writes_standard_pdn_and_keeps_text_as_text() {
    let input = "My } title\n[event “A \"B\" C”]\n[Site \"C:\\games\\\"]\n[Round \"\\\"] [X \\\"\"]\n\
                 11x15! $7 {a} (9–13 (a note) 22-18) 22-18 15-22 % b } 9-13\n1-0 {c}\n";
    let expected = "[Event \"A \\\"B\\\" C\"]\n[Site \"C:\\games\\\\\"]\n[Round \"\\\"] [X \\\"\"]\n\
                    [GameType \"21\"]\n[Result \"1-0\"]\n\
                    {My ] title} 1. 11-15! $7 {a} (9-13 {a note} 22-18) 22-18 2. 15x22 {b ] 9-13 c}\n*\n\n";
    assert_eq!(rewritten(input), expected);
    assert_eq!(rewritten(expected), expected);
}

#[test]
fn random_games_survive_careless_writing() {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut text, mut ends) = (String::new(), Vec::new());
    for _ in 0..300 {
        let mut game = Game::default();
        text += "\n[Event \"random\"]\n";
        while let Some(mv) = random.choice(game.legal_moves()).filter(|_| game.played().len() < 150) {
            let squares: Vec<String> = game.position().route(mv).squares().iter().map(ToString::to_string).collect();
            text += &squares.join(random.choice(["-", "x", ":", "–", " - "]).unwrap());
            text += random.choice([" ", "\n", "\r\n", ", ", "! ", " {1-0 (} ", " $1 ", " 9. "]).unwrap();
            game.play(mv).unwrap();
        }
        text += random.choice(["", "*", "1-0", "1/2-1/2"]).unwrap();
        ends.push(game.position().to_string());
    }
    for text in [rewritten(&text), text] {
        assert_eq!(check(text).iter().map(|game| game["fen"].as_str().unwrap()).collect::<Vec<_>>(), ends);
    }
}

#[test]
fn scraps_of_pdn_never_crash_it() {
    let scraps = "[ ] { } ( ) \" \\ / * % $ ? ! . ... - x : \n \n\n 1 0 1. 11-15 22-18 1-0 99999999999 a1 c3-d4 é – ½ B: \
                  [FEN\t\"B:WK2:BK1\"] [FEN\t\"?é\"] [Event\t\"x\"] /FEN\t\"W::\"/ wins";
    let scraps: Vec<&str> = scraps.split(' ').chain([" "; 12]).collect();
    let mut random = fastrand::Rng::with_seed(11);
    let text: String = (0..60_000).map(|_| *random.choice(&scraps).unwrap()).collect();
    let games = check(&text);
    assert!(games.len() > 500);
    assert!(games.iter().zip(1..).all(|(game, number)| game["game"] == number));
    assert_eq!(check(rewritten(&text)).len(), games.len());
}

#[test]
fn a_star_marks_a_forced_move() {
    for mark in
        ["*", "*---A", "*!", "!*", "*A", "*(a)", "*1", "---A,2", "---A*", "(B)*", "*\n", "*---B,1\n", "* {only}\n"]
    {
        let text = format!("10-14 24-20{mark} 11-15 22-17");
        assert_eq!((plies(&text), plies(&rewritten(&text))), (vec![4], vec![4]), "{text}");
    }
    assert!(rewritten("10-14 24-20*!---A 11-15*").ends_with("24-20! $7 {---A} 2. 11-15 *\n\n"));
}

#[test]
fn a_label_before_a_position_is_no_game() {
    for label in ["N. ", "N) ", "N: ", "N\t", "#N ", "No. N - ", "Problem N\n", "(N) ", "N.\n", "- ", "101N "] {
        let line = |number, fen| format!("{}{fen}\n", label.replace('N', number));
        let games = check(line("1", "W:WK23,K27:B12,K28") + &line("2", "B:WK10,26:B2,K17"));
        let fens = Vec::from_iter(games.iter().map(|game| game["fen"].as_str().unwrap()));
        assert_eq!(fens, ["W:WK23,K27:B12,K28", "B:WK10,26:B2,K17"], "{label}");
    }
}

#[test]
fn reads_a_result_in_any_words() {
    for (texts, result) in [
        (&["Draw", "drawn", "1/2", "½", "0.5-0.5", "0,5 - 0,5", "½:½", "="][..], "1/2-1/2"),
        (&["1:0", "Black wins", "Red won on time", "White resigned", "1-0 (time)"], "1-0"),
        (&["0:2", "WHITE WINS", "Win for White"], "0-1"),
        (&["?", "*", ""], "*"),
    ] {
        for text in texts {
            let game = &check(format!("[Result \"{text}\"] 11-15"))[0];
            assert_eq!((&game["result"], &game["warnings"]), (&result.into(), &Value::Array(vec![])), "{text}");
        }
    }
    assert_eq!(check("11-15 0.5-0.5")[0]["result"], "1/2-1/2");
    assert!(rewritten("[Result \"Red won on time\"] 11-15").contains("[ResultText \"Red won on time\"]"));
}

#[test]
fn a_result_that_does_not_count_is_named() {
    for (text, result, cause) in [
        ("[Result \"Ann\"] 11-15", "*", "'Ann' cannot be read"),
        ("[Result \"1-0\"]\n[FEN \"B:W23,27:B14\"]\n1. 14-18 23x14 1-0", "0-1", "White has won on the board"),
        ("B:W23,27:B14 14-18 23x14 ½-½", "0-1", "White has won on the board"),
        ("[Result \"Not drawn\"] 11-15", "*", "cannot be read"),
        ("[Result \"1-0 White wins\"] 11-15", "*", "cannot be read"),
        ("[Result \"Draw offered, White won\"] 11-15", "*", "cannot be read"),
        ("[Result \"1-0\"] 11-15 0-1", "1-0", "'0-1' does not count"),
    ] {
        let game = &check(text)[0];
        assert_eq!((&game["result"], game["warnings"].as_array().unwrap().len()), (&result.into(), 1), "{text}");
        assert_eq!(check(rewritten(text))[0]["result"], result);
        for command in [&["analyse", "-", "--check"][..], &["games", "-"], &["solve", "-", "--seconds", "0.01"]] {
            assert!(crownhead(command, text).stderr.contains(cause), "{command:?} {text}");
        }
    }
}

#[test]
fn nothing_between_tags_splits_a_game() {
    for line in
        ["Played in the final", "[Time-Control \"20\"]", "[Année \"1950\"]", "[Time Control \"20\"]", "(1950)", "3."]
            .into_iter()
            .chain(["Ann led 1-0", "Score: 3-1", "3-1 was the score", "1923", "-----", "\nRound 2 (replayed)\n"])
            .chain(["1-0 in the match", "1/2 final", "* Final", "3-1", "10:30", "[Black's rating \"20\"]"])
    {
        let games = check(format!("[Black \"Ann\"]\n{line}\n[White \"Bob\"]\n11-15 *"));
        assert_eq!(
            (games.len(), &games[0]["tags"]["White"], &games[0]["plies"]),
            (1, &"Bob".into(), &1.into()),
            "{line}"
        );
    }
    assert_eq!(plies("[Black \"Ann\"] 11-15 23-19 [White resigned] 1-0 [on time]"), [2]);
}

#[test]
fn prose_in_brackets_is_kept_whole() {
    for note in
        ["First played in 1847. See game 3.", "Tinsley led 3-1", "9-14 is better; 50% play it", "1847", "1-0, 3 games"]
    {
        let text = format!("11-15 23-19 8-11 ({note}) 22-17");
        assert_eq!(check(&text)[0]["warnings"], Value::Array(vec![]), "{note}");
        assert!(rewritten(&text).ends_with(&format!("8-11 {{{note}}} 22-17 *\n\n")), "{}", rewritten(&text));
    }
    assert!(rewritten("11-15 (9-14 22-17 drawn)").contains("(9-14 22-17 {drawn})"));
}

#[test]
fn reads_split_jumps_bare_digits_and_line_notes() {
    for (text, count) in [
        ("B:W14,23,30:B9 9x18 18x27 30-26", 2),
        ("B:W14,23,30:B9 9-18, 18-27 30-26", 2),
        ("1115 2319 811 2217 48", 5),
        ("1. 1115 2218 2. 1522 2518", 4),
        ("11-15 ; a note on 9-14\n23-19\n; 22-18 too\n8-11 # and 9-13", 3),
        ("11-15 ; \"old\"\n23-19 ; (best) here\n8-11 ; 22-17 ; 9-14 is better", 4),
        ("1. 11-15 23-19\nThe usual start\n2. 8-11", 3),
    ] {
        assert_eq!(plies(text), [count], "{text}");
    }
    assert!(rewritten("11-15 ; a note").contains("11-15 {a note}"));
}

#[test]
fn says_how_a_list_was_taken() {
    for (text, expected, warning) in [
        ("11-15 23-19\n9-14 22-17", &[4][..], "the lines are taken as one game"),
        ("11-15 23-19\n11-16 24-20\n9-13", &[2, 2, 1], "each line is taken as a game"),
        ("1. 11-15 23-19 8-11\n2. 9-14 22-17 11-15", &[3, 3], "each line is taken as a game"),
        ("11-15 23-19*\n9-14 22-17*", &[4], "the lines are taken as one game"),
        ("11-15 23-19\n9-14 22-17 *", &[4], ""),
        ("11-15 23-19\n8-11 22-17", &[4], ""),
    ] {
        let errors = crownhead(&["analyse", "-", "--check"], text).stderr;
        assert!(errors.contains(warning) && errors.is_empty() == warning.is_empty(), "{text}: {errors}");
        assert_eq!(plies(text), expected, "{text}");
    }
}

#[test]
fn one_odd_byte_is_read_wherever_it_stands() {
    let text = b"1. 11-15 {\xb1} 23-19 {\xb1} 2. 8-11 22-17 {good} *";
    assert!(rewritten(text).contains("1. 11-15 {±} 23-19 {±} 2. 8-11 22-17 {good} *"));
    assert!(rewritten(b"{Zo\xeb} 9-13\r\n\x1a").contains("{Zoë}"));
    // The reader's pieces are 64 KiB long, so some of these characters straddle two.
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("late.pdn");
    for padding in (3 << 16) - 12..(3 << 16) - 8 {
        for name in ["Zoë".as_bytes(), b"Zo\xeb"] {
            std::fs::write(&path, [&b" ".repeat(padding)[..], b"[Black \"", name, b"\"] 9-13"].concat()).unwrap();
            assert!(crownhead(&["games", path.to_str().unwrap()], "").success().contains("Zoë v ?"), "{padding}");
        }
    }
}

#[test]
fn no_tag_holds_a_byte_that_checkerboard_takes_for_a_quote() {
    let characters = Vec::from_iter((0x80..=0xff).filter(|byte| ![0x81, 0x8d, 0x8f, 0x90, 0x9d].contains(byte)));
    let output = rewritten([b"[Event \"Tinsley \x96 Oldbury\"][Site \"", &characters[..], b"\"] 9-13"].concat());
    assert!(
        output.contains("Tinsley - Oldbury") && !output.bytes().any(|byte| matches!(byte, 0x93 | 0x94)),
        "{output}"
    );
}

#[test]
fn a_last_line_that_only_starts_like_a_game_is_kept_and_named() {
    for (text, last_line) in
        [("11-15 22-17\n1. 9-13 loses here", "9-13 loses here"), ("9-13\n9-14\n10-14 is next", "10-14")]
    {
        let run = crownhead(&["analyse", "-", "--check", "--pdn", "-"], text);
        assert!(run.stdout.contains(last_line) && run.stderr.contains("so it is not played"), "{run:#?}");
    }
}

#[test]
fn a_game_that_counts_from_zero_goes_on_at_one() {
    assert_eq!(plies("0. 11-15 22-18\n1. 15x22 25x18"), [4]);
}
