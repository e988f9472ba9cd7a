//! The checker: what it accepts, and that it refuses a wrong, missing or circular step.

use std::sync::LazyLock;

use crownhead::endgame::{Databases, Distance, Value, distance};
use crownhead::rules::{Color, Position, Rules};

use super::support::*;

const HEAD: usize = 3;

/// The solver's proofs of some five-piece positions, each as its lines.
fn proofs() -> &'static [Vec<String>] {
    static PROOFS: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
        let databases = Databases::default();
        let of_value = |value| {
            let databases = databases.clone();
            random_positions(3, 3, 2).filter(move |position| databases.probe(position) == Some(value)).take(8)
        };
        let (_, proofs) = prove(
            &[&FOUR_PIECES[..], &["--value-only", "--threads", "1"]].concat(),
            &lines(Value::ALL.into_iter().flat_map(of_value)),
        );
        let proofs = proofs.split("crownhead").skip(1).map(|rest| format!("crownhead{rest}"));
        let proofs = proofs.map(|proof| Vec::from_iter(proof.lines().map(str::to_owned)));
        proofs.filter(|proof| proof.len() < 3000).collect()
    });
    &PROOFS
}

/// Up to `count` seeded rows of `proof`: the index, the position and the section's title.
fn some_rows(proof: &[String], count: usize) -> Vec<(usize, Position, &str)> {
    let mut title = "";
    let rows = proof.iter().enumerate().skip(HEAD).filter_map(|(index, line)| {
        let position = line.split(' ').next().unwrap().parse().ok();
        title = if position.is_some() { title } else { line };
        Some((index, position?, title))
    });
    fastrand::Rng::with_seed(4).choose_multiple(rows, count)
}

fn head(fen: impl ToString, databases: u32) -> String {
    format!("crownhead proof 1\nposition {}\ndatabases {databases}\n", fen.to_string())
}

#[test]
fn a_missing_step_is_refused() {
    let mut tried = 0;
    for proof in proofs() {
        verify(&lines(proof)).success();
        for (index, position, _) in some_rows(proof, 3) {
            let error = verify(&lines([&proof[..index], &proof[index + 1..]].concat())).failure(1);
            assert!(error.contains(&format!("no row gives the move in {position}")), "{error}");
            tried += 1;
        }
    }
    assert!(tried >= 20, "{tried}");
}

#[test]
fn a_wrong_step_is_refused() {
    let (databases, mut tried) = (Databases::default(), 0);
    for proof in proofs() {
        let wrong_rows = some_rows(proof, 20).into_iter().filter_map(|(index, position, title)| {
            let needed = if title.ends_with("wins") { Value::Win } else { Value::Draw };
            let mut moves = position.moves(Rules::STANDARD).into_iter();
            let wrong = moves.find(|&mv| !databases.probe(&position.after(mv)).unwrap() < needed)?;
            Some((index, format!("{position} {}", position.route(wrong))))
        });
        for (index, row) in wrong_rows.take(3) {
            let mut altered = proof.clone();
            altered[index] = row;
            assert!(verify(&lines(altered)).failure(1).contains("does not show"));
            tried += 1;
        }
    }
    assert!(tried >= 20, "{tried}");
}

#[test]
fn no_draw_passes_for_a_win() {
    let draws = Vec::from_iter(
        proofs().iter().filter(|proof| proof.iter().filter(|line| line.ends_with("holds")).count() == 2),
    );
    assert!(draws.len() >= 3, "{}", draws.len());
    for (proof, side) in draws.into_iter().flat_map(|proof| [(proof, "white"), (proof, "black")]) {
        let altered = lines(proof).replace(&format!("{side} holds"), &format!("{side} wins"));
        assert!(verify(&altered).failure(1).contains("wins"));
    }
}

/// Black's rows for all that follows from `start`, with no databases. Black takes the fastest win, but for `detour`.
fn fastest_win(start: Position, detour: Option<(Position, Position)>) -> String {
    let plies =
        |position: &Position| if let Some(Distance::Loss(plies)) = distance(position) { plies } else { u32::MAX };
    let (mut rows, mut met, mut pending) = (String::new(), std::collections::HashSet::new(), vec![start]);
    while let Some(position) = pending.pop() {
        let mut moves = position.moves(Rules::STANDARD).to_vec();
        if position.turn() == Color::Black {
            moves.sort_by_key(|&mv| (detour != Some((position, position.after(mv))), plies(&position.after(mv))));
            moves.truncate(1);
            rows += &format!("{position} {}\n", position.route(moves[0]));
        }
        pending
            .extend(moves.into_iter().map(|mv| position.after(mv)).filter(|&next| met.insert(next) && next != start));
    }
    rows
}

#[test]
fn a_circular_step_is_refused_under_wins_and_accepted_under_holds() {
    let children = |position: Position| position.moves(Rules::STANDARD).into_iter().map(move |mv| position.after(mv));
    let is_lost = |position: &Position| matches!(distance(position), Some(Distance::Loss(_)));
    let mut tried = 0;
    for start in random_positions(5, 2, 1).filter(|start| start.turn() == Color::White && is_lost(start)) {
        // Two moves on in the fastest win, Black steps back to the start: every position is still won.
        let rows = fastest_win(start, None);
        let mut positions = rows.lines().map(|row| row.split(' ').next().unwrap().parse().unwrap());
        let Some(turning) = positions.find(|&position| children(position).any(|child| child == start)) else {
            continue;
        };
        let circular = fastest_win(start, Some((turning, start)));
        verify(&format!("{}black wins\n{rows}", head(start, 0))).success();
        verify(&format!("{}black holds\n{circular}", head(start, 0))).success();
        let error = verify(&format!("{}black wins\n{circular}", head(start, 0))).failure(1);
        assert!(error.contains("cycle"), "{error}");
        tried += 1;
        if tried == 10 {
            return;
        }
    }
}

#[test]
fn it_says_exactly_what_was_shown() {
    let shown = |sections| verify(&format!("{}{sections}", head("B:WK32:BK1", 4))).success();
    assert_eq!(shown("white holds\nblack holds\n"), "B:WK32:BK1: a draw. Rows: 0.\n");
    assert_eq!(shown("black holds\n"), "B:WK32:BK1: Black has at least a draw. Rows: 0.\n");
}

#[test]
fn a_proof_may_be_saved_as_windows_does() {
    let proof = format!("\u{feff}{}\nBlack wins\nB:W14,15,23:B10\t10x19x26 \n", head("B:W14,15,23:B10", 4));
    let error = verify(&proof.replace('\n', "\r\n")).failure(1);
    assert!(error.contains("a line ends in B:W14,15,23:B10, which is a"), "{error}");
    let proof = format!("\u{feff}{}\nBlack wins\nB:W14:B9,10\t9x18 \n", head("B:W14:B9,10", 0));
    verify(&proof.replace('\n', "\r\n")).success();
}

#[test]
fn a_malformed_proof_is_refused_with_its_cause() {
    let start = head("B:W14,15,23:B10", 0);
    for (proof, cause) in [
        (String::new(), "ends before `crownhead proof`"),
        ("1. 11-15".to_owned(), "line 1: expected `crownhead proof`"),
        ("crownhead proof 2".to_owned(), "reads version 1"),
        (head("B:W33:B1", 4), "line 2: bad FEN"),
        (start.replace("databases 0", "databases many"), "line 3"),
        (start.clone(), "claims nothing"),
        (format!("{start}B:W14,15,23:B10 10x17\n"), "line 4: expected a title"),
        (format!("{start}black draws\n"), "line 4: expected a title"),
        (format!("{start}black wins\nblack wins\n"), "line 5: the proof already has"),
        (format!("{start}white wins\nB:W14,15,23:B10 10x17\n"), "line 5: White is not to move"),
        (format!("{start}black wins\nB:W14,15,23:B10 10x26\n"), "written in full"),
        (
            format!("{start}black wins\nB:W14,15,23:B10 10x17\nB:W14,15,23:B10 10x19x26\n"),
            "line 6: the section already",
        ),
        // The built-in table knows this, but the proof does not allow it.
        (format!("{}black holds\n", head("B:WK32:BK1", 1)), "no row"),
        (format!("{}black holds\n{}black wins\n", head("B:WK32:BK1", 4), head("B:WK32:BK1", 4)), "proof at line 5"),
    ] {
        let error = verify(&proof).failure(1);
        assert!(error.contains(cause), "{proof}: {error}");
    }
}
