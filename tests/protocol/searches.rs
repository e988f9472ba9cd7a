//! `go` and its limits.

use super::client::{FIRST_MOVES, after, answers, is_progress, number, pipe, results};

#[test]
fn progress_has_the_fixed_form() {
    let lines = pipe("go depth 4");
    let (last, best) = results(&lines)[0];
    assert!(lines[..lines.len() - 1].iter().all(|line| is_progress(line)));
    let words: Vec<&str> = last.split(' ').filter(|word| word.starts_with(char::is_alphabetic)).collect();
    assert_eq!(words.join(" "), "info depth seldepth multipv score cp nodes nps hashfull tbhits time pv");
    assert_eq!(number(last, "depth"), 4);
    assert_eq!(after(last, " pv").split(' ').next(), Some(best));
}

#[test]
fn any_limit_gives_progress_and_a_legal_move() {
    for limits in [
        "btime 5000 wtime -1200",
        "btime -5 wtime 5000",
        "movetime 0",
        "movetime 1.5",
        "nodes 1",
        "nodes 0",
        "depth 0",
        "p1time 100 p2time 100 p1inc 1 p2inc 1 movestogo 0",
        "depth 2 movetime 1e400 btime 99999999999999999999 binc 99999999999999999999",
        "nodes 50 depth 99999999999999999999 movestogo 99999999999999999999 btime 1000",
    ] {
        let lines = pipe(&format!("go {limits}"));
        let [(last, best)] = results(&lines)[..] else { panic!("{limits}: {lines:#?}") };
        assert!(is_progress(last) && FIRST_MOVES.contains(&best), "{limits}: {lines:#?}");
    }
}

/// The other clock is so large that obeying it would be a hang.
#[test]
fn each_side_obeys_its_own_clock() {
    for (position, clocks) in [
        ("startpos", "btime 60 wtime 600000000"),
        ("startpos", "p1time 60 p2time 600000000"),
        ("startpos moves 11-15", "btime 600000000 wtime 60"),
        ("startpos moves 11-15", "p1time 600000000 p2time 60"),
    ] {
        assert_eq!(results(&pipe(&format!("position {position} / go {clocks} movestogo 1"))).len(), 1);
    }
}

#[test]
fn a_missing_clock_is_noted() {
    let lines = answers("go wtime 50");
    assert_eq!(lines[0], "info string Black is to move and has no clock, so White's is used");
    assert!(FIRST_MOVES.contains(&after(&lines[1], "bestmove")));
}

#[test]
fn searchmoves_restricts_the_choice() {
    assert_eq!(answers("go searchmoves 9-13 depth 5"), ["bestmove 9-13"]);
}

#[test]
fn multipv_ranks_different_moves() {
    let lines = pipe("setoption name MultiPV value 3 / go depth 5");
    let last = &lines[lines.len() - 4..lines.len() - 1];
    assert_eq!(last.iter().map(|line| number(line, "multipv")).collect::<Vec<_>>(), [1, 2, 3]);
    assert!(last.iter().map(|line| number(line, "cp")).rev().is_sorted());
    let first: Vec<&str> = last.iter().map(|line| after(line, " pv").split(' ').next().unwrap()).collect();
    assert!(first[0] != first[1] && first[1] != first[2] && first[0] != first[2]);
    assert_eq!(after(lines.last().unwrap(), "bestmove"), first[0]);
}

#[test]
fn a_ponder_move_comes_only_with_the_option() {
    let lines = pipe("go depth 4 / setoption name ponder value TRUE / go depth 4");
    let [(_, plain), (last, pondering)] = results(&lines)[..] else { panic!("{lines:#?}") };
    assert!(FIRST_MOVES.contains(&plain));
    assert!(pondering.contains(" ponder ") && after(last, " pv").starts_with(&pondering.replace(" ponder", "")));
}

#[test]
fn a_lost_side_has_no_move() {
    assert_eq!(pipe("position fen W:W5:BK1 / go depth 3"), ["bestmove (none)"]);
    let regicide = "setoption name Regicide value true / position fen B:WK8,32:BK4 moves 4x11 / go depth 3";
    assert_eq!(pipe(regicide), ["bestmove (none)"]);
}

#[test]
fn a_forced_end_is_counted_in_moves() {
    let lines = pipe("position fen B:WK2:BK1,K14 / go depth 12");
    let (last, best) = results(&lines)[0];
    assert_eq!((number(last, "mate"), best), (4, "14-18"));
}

#[test]
fn history_outranks_a_database_and_is_then_forgotten() {
    let lines = pipe(
        "position fen B:WK32:BK1,K5 moves 1-6 32-27 6-1 27-32 1-6 32-27 6-1 / go depth 12 / \
         position fen B:WK32:BK1,K5 / go movetime 1000",
    );
    let [(drawn, best), (won, _)] = results(&lines)[..] else { panic!("{lines:#?}") };
    assert_eq!((best, number(drawn, "cp"), after(drawn, " pv")), ("27-32", 0, "27-32"));
    assert!(number(won, "mate") > 0, "{won}");
}

#[test]
fn a_new_game_is_like_a_fresh_process() {
    let summary = |commands| {
        let lines = pipe(commands);
        let (last, _) = *results(&lines).last().unwrap();
        (number(last, "nodes"), number(last, "cp"), after(last, " pv").to_owned())
    };
    assert_eq!(summary("position startpos moves 9-14 / go depth 9 / uginewgame / go depth 8"), summary("go depth 8"));
}

#[test]
fn a_score_that_is_not_exact_is_marked() {
    let stopped = String::from_iter(
        (20..200)
            .step_by(5)
            .map(|nodes| format!(" / ucinewgame / position fen W:WK9,K23,K29:BK17,K21 / go nodes {nodes}")),
    );
    let options = "setoption name Hash value 1 / setoption name EndgamePieces value 4";
    let lines = pipe(&format!("{options} / setoption name Eval value material{stopped}"));
    let bounds = Vec::from_iter(results(&lines).into_iter().filter(|(last, _)| last.contains("bound nodes")));
    assert!(!bounds.is_empty(), "{lines:#?}");
    assert!(bounds.iter().all(|&(last, best)| number(last, "cp") > 0 && best != "23-26"), "{bounds:#?}");
}

#[test]
fn a_proven_draw_is_told_once_in_each_dialect() {
    let notices = |commands| Vec::from_iter(pipe(commands).into_iter().filter(|line| line.contains("draw")));
    assert_eq!(notices("go depth 4 / position fen B:WK32:BK1 / go depth 4"), ["info string proven draw"]);
    assert_eq!(notices("setoption name EndgamePieces value 0 / position fen B:WK32:BK1 / go depth 4"), [""; 0]);
    let hub = "hub / pos pos=WBeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeW / level depth=4 / go think";
    assert_eq!(notices(hub).last().unwrap(), "info message=\"proven draw\"");
}

#[test]
fn the_half_move_clock_of_a_fen_counts_under_any_later_rules() {
    let lines = pipe("position fen B:WK28,K32:BK1:H77 / setoption name CountWins value true / go depth 4");
    assert_eq!(number(results(&lines)[0].0, "mate"), -2);
}

#[test]
fn a_mate_is_found_or_shown_not_to_exist() {
    let lines = pipe("setoption name EndgamePieces value 0 / position fen B:WK2:BK1,K14 / go mate 4");
    assert_eq!(
        results(&lines).iter().map(|&(last, best)| (number(last, "mate"), best)).collect::<Vec<_>>(),
        [(4, "14-18")]
    );
    for search in ["full", "alphabeta"] {
        let lines = answers(&format!("setoption name Search value {search} / position fen B:WK2:BK1,K14 / go mate 3"));
        assert!(lines[0] == "info string there is no mate in 3" && lines[1].starts_with("bestmove 1"), "{lines:#?}");
    }
}

#[test]
fn an_unknown_word_is_named_and_skipped() {
    let lines = pipe("go foo 7 depth 2 bar");
    assert_eq!(lines[0], "info string skipped 'foo 7 bar', which go does not know");
    assert_eq!(number(results(&lines)[0].0, "depth"), 2);
}

#[test]
fn chances_follow_the_score_on_request() {
    let lines = pipe("setoption name UCI_ShowWDL value true / go depth 4 / position fen B:WK2:BK1,K14 / go depth 1");
    let [(level, _), (won, _)] = results(&lines)[..] else { panic!("{lines:#?}") };
    let shares: Vec<u32> = after(level, "wdl").split(' ').map_while(|word| word.parse().ok()).collect();
    assert!(shares.len() == 3 && shares.iter().sum::<u32>() == 1000 && shares[1] > 300, "{level}");
    assert!(won.contains(" score mate 4 wdl 1000 0 0 nodes "), "{won}");

    let lines = pipe("hub / set-param name=uci-show-wdl value=true / level depth=1 / go think");
    assert!(lines.iter().any(|line| line.starts_with("param name=uci-show-wdl value=false")));
    assert!(lines[lines.len() - 2].contains(" wdl=\""), "{lines:#?}");
}

#[test]
fn a_level_holds_for_its_search_alone() {
    let timeless =
        |commands| Vec::from_iter(pipe(commands).iter().map(|line| line.split(" nps").next().unwrap().to_owned()));
    let by_option = timeless("setoption name Level value 3 / go depth 9 / setoption name Level value 10 / go depth 9");
    assert_eq!(timeless("go depth 9 level 3 / go depth 9"), by_option);
    assert_eq!(timeless("setoption name Level value 3 / go depth 9 / go level 10 depth 9"), by_option);
    assert_eq!(
        answers("go level 11"),
        ["info string error: Level takes a whole number from 1 to 10, not '11'", "bestmove (none)"]
    );
}

#[test]
fn solve_names_the_value_before_a_move_that_keeps_it() {
    for (fen, value, moves) in [
        ("W:W13,K15,K29:B1,18,22", "win", ""),
        ("W:W6,15,16:BK4,K14,K19", "draw", ""),
        ("B:WK12,28,29:BK7,K26", "draw", "7-11"),
        ("W:WK2:BK1,K18", "loss", "2-"),
        ("B:WK1,K32:BK16,K26,K28:H70", "draw", ""),
    ] {
        let lines = answers(&format!("position fen {fen} / go solve nodes 100000"));
        let played = lines.last().unwrap().strip_prefix("bestmove ").unwrap();
        assert!(lines[0] == format!("info string proven {value}") && played.starts_with(moves), "{lines:?}");
        let next = answers(&format!("position fen {fen} moves {played} / go solve nodes 100000"));
        let opposite = [("win", "loss"), ("loss", "win")].iter().find(|it| it.0 == value).map_or(value, |it| it.1);
        assert_eq!(next[0], format!("info string proven {opposite}"), "{fen}");
    }
    assert!(
        matches!(&answers("go solve nodes 2000")[..], [only] if only.starts_with("bestmove 1") || only.starts_with("bestmove 9"))
    );
    assert!(answers("go solve / stop")[0].contains('-'));
    assert!(answers("setoption name Regicide value true / go solve depth 2")[0].contains("no house rules"));
}
