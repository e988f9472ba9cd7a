//! `endgame probe --conversion`, against a plain solver and the table of distances.

use std::collections::HashMap;

use crownhead::endgame::{Databases, Distance, Value, distance};
use crownhead::rules::{Position, Rules};

use crate::common::{crownhead, six_kings_folder};

/// The plies of every won or lost position that the kings can reach from `start`, found by sweeping over them all.
fn sweep(start: Position) -> HashMap<Position, u32> {
    let databases = Databases::default();
    let (mut moves, mut pending) = (HashMap::new(), vec![start]);
    while let Some(position) = pending.pop() {
        let value = databases.probe(&position).unwrap();
        if value == Value::Draw || moves.contains_key(&position) {
            continue;
        }
        let sound = position
            .moves(Rules::STANDARD)
            .into_iter()
            .filter(|&mv| databases.probe(&position.after(mv)) == Some(!value));
        let children = Vec::from_iter(sound.map(|mv| position.is_reversible(mv).then(|| position.after(mv))));
        pending.extend(children.iter().flatten());
        moves.insert(position, (value, children));
    }
    let mut known = HashMap::new();
    for plies in 0.. {
        let is_due = |(value, children): &(Value, Vec<Option<Position>>)| {
            let is_sooner = |child: &Option<Position>| child.map_or(plies > 0, |child| known.contains_key(&child));
            if *value == Value::Win { children.iter().any(is_sooner) } else { children.iter().all(is_sooner) }
        };
        let due = Vec::from_iter(moves.extract_if(|_, entry| is_due(entry)));
        known.extend(due.into_iter().map(|(position, _)| (position, plies)));
        if moves.is_empty() {
            break;
        }
    }
    known
}

#[test]
fn the_plies_are_those_of_a_plain_solver() {
    let mut longest = 0;
    for fen in ["B:WK1:BK27,K28", "W:WK23,K27:B12,K28", "B:W20,K28,32:B11,K22", "B:W13,K14:B5,K10,K19", "W:W5:BK1"] {
        let start: Position = fen.parse().unwrap();
        let start = if Databases::default().probe(&start) == Some(Value::Draw) { start.passed() } else { start };
        let mut known = Vec::from_iter(sweep(start));
        known.sort_by_key(|(position, plies)| (*plies, position.to_string()));
        let sample = Vec::from_iter(known.iter().rev().step_by(1 + known.len() / 300));
        let input = String::from_iter(sample.iter().map(|(position, _)| format!("{position}\n")));
        let answers = crownhead(&["endgame", "probe", "--conversion"], input).success();
        assert_eq!(answers.lines().count(), sample.len());
        for ((position, plies), answer) in sample.into_iter().zip(answers.lines()) {
            let value = Databases::default().probe(position).unwrap();
            assert_eq!(answer, format!("{value} converts in {plies} plies"), "{position}");
            if let Some(Distance::Win(to_end) | Distance::Loss(to_end)) = distance(position) {
                assert!(*plies <= to_end, "{position}");
            }
            longest = longest.max(*plies);
        }
    }
    assert!(longest >= 32, "{longest}");
}

#[test]
fn a_draw_has_none_and_a_gap_in_the_databases_gives_no_guess() {
    let folder = six_kings_folder();
    let probe =
        |fen| crownhead(&["endgame", "probe", "--conversion", "--path", folder.path().to_str().unwrap(), fen], "");
    assert_eq!(probe("B:WK2:BK17").success(), "draw\n");
    assert_eq!(probe("B:WK1,K32:BK3,K4,K29,K30").success(), "win converts in 8 plies\n");
    std::fs::remove_file(folder.path().join("2k0m-4k0m.wld")).unwrap();
    assert_eq!(probe("B:WK1,K32:BK3,K4,K29,K30").stdout, "unknown\n");
}
