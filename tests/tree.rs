//! `crownhead tree`.

use std::collections::HashSet;

use crate::common::crownhead;
use crownhead::rules::Game;

fn tree(arguments: &str) -> String {
    crownhead(&arguments.split(' ').collect::<Vec<_>>(), "").success()
}

fn line_with<'a>(text: &'a str, start: &str) -> &'a str {
    text.lines().find_map(|line| line.strip_prefix(start)).unwrap_or_else(|| panic!("no {start} in {text}"))
}

fn drawn_nodes(text: &str) -> usize {
    1 + text.lines().filter(|line| line.contains("─ ") && !line.contains("cut:")).count()
}

#[test]
fn the_manual_shows_the_real_output() {
    let manual = include_str!("../docs/search-tree.md").replace('\r', "");
    let examples = Vec::from_iter(manual.split("$ crownhead ").skip(1).filter_map(|rest| rest.split_once('\n')));
    assert_eq!(examples.len(), 2);
    for (command, rest) in examples {
        assert_eq!(tree(command), rest.split_once("```").unwrap().0);
    }
}

#[test]
fn moves_lead_to_the_position() {
    let drawing = |text: String| text.split_once("\nroot").unwrap().1.to_owned();
    let expected = drawing(tree("tree --fen B:W19,21,22,24-32:B1-10,12,15"));
    assert_eq!(drawing(tree("tree 11-15 23-19")), expected);
    assert_eq!(drawing(crownhead(&["tree", "--moves", "1. 11-15, 23-19"], "").success()), expected);
    assert_eq!(drawing(tree("tree --fen W:W21-32:B1-10,12,15 23-19")), expected);
    assert!(crownhead(&["tree", "11-15", "22-18", "9-13"], "").failure(1).contains("you must capture"));
}

#[test]
fn the_commands_that_it_gives_make_the_engine_count_the_same() {
    for flags in
        ["11-15 22-18 --no-forced-capture --eval material", "--fen B:WK32,K28:BK1:H77 --count-wins --search minimax"]
    {
        let text = tree(&format!("tree --depth 4 {flags}"));
        let commands: String = text.split_once("engine:\n").unwrap().1.split_once("\nroot").unwrap().0.to_owned();
        let answer = crownhead(&[], commands).success();
        assert!(answer.contains(&format!(" nodes {} ", drawn_nodes(&text))), "{text}{answer}");
    }
}

#[test]
fn the_table_has_the_counts_of_each_tree() {
    let table = tree("tree --counts --depth 4 11-15");
    for depth in 1..=4 {
        let row: Vec<&str> = line_with(&table, &format!("    {depth} ")).split_whitespace().collect();
        let counts = format!("alpha-beta {} ({}), minimax {}", row[1], row[2], row[0]);
        assert_eq!(line_with(&tree(&format!("tree --depth {depth} 11-15")), "Nodes: "), counts);
    }
}

#[test]
fn minimax_draws_the_published_number_of_positions() {
    let text = tree("tree --search minimax --depth 4");
    assert_eq!(drawn_nodes(&text), 1 + 7 + 49 + 302 + 1469);
    assert!(text.ends_with("minimax 1828\n") && !text.contains("cut") && !text.contains(['[', '≤', '≥']));
    assert!(tree("tree --depth 2 --no-forced-capture").ends_with("minimax 57\n"));
    assert!(tree("tree --depth 3 --no-forced-capture").ends_with("minimax 436\n"));
}

#[test]
fn it_agrees_with_minimax_and_with_the_engine() {
    let (mut random, mut game) = (fastrand::Rng::with_seed(1), Game::default());
    while game.outcome().is_none() && game.played().len() < 60 {
        let fen = game.position();
        let [pruned, full] =
            ["alphabeta", "minimax"].map(|search| tree(&format!("tree --fen {fen} --depth 3 --search {search}")));
        assert_eq!(line_with(&pruned, "Best line: "), line_with(&full, "Best line: "));
        assert_eq!(line_with(&pruned, "Nodes: "), line_with(&full, "Nodes: "));
        assert!(pruned.contains(&format!("alpha-beta {} (", drawn_nodes(&pruned))), "{pruned}");
        assert_eq!(pruned.contains("cut: "), drawn_nodes(&pruned) < drawn_nodes(&full));
        assert_bounds_hold(&pruned, &full);

        let options = "setoption name Search value alphabeta\nsetoption name Eval value advance";
        let answer = crownhead(&[], format!("{options}\nposition fen {fen}\ngo depth 3\n")).success();
        assert!(answer.contains(&format!(" nodes {} ", drawn_nodes(&pruned))), "{answer}");
        for _ in 0..3 {
            random.choice(game.legal_moves()).inspect(|&mv| game.play(mv).unwrap());
        }
    }
}

/// What alpha-beta says of each first move is true of the value that minimax finds for it.
fn assert_bounds_hold(pruned: &str, full: &str) {
    let claims = |text: &str| -> Vec<(String, Option<i32>)> {
        let first_moves = text.lines().filter(|line| line.starts_with(['├', '└']) && line.contains("min"));
        let words = first_moves.map(|line| line.split_whitespace().collect::<Vec<_>>());
        words.map(|words| (words[3].to_owned(), words[4].parse().ok())).collect()
    };
    for ((relation, claimed), (_, exact)) in claims(pruned).into_iter().zip(claims(full)) {
        match relation.as_str() {
            "=" => assert_eq!(exact, claimed, "{pruned}"),
            "≤" => assert!(exact <= claimed || claimed.is_none(), "{pruned}"),
            _ => panic!("the root's beta is infinite, so nothing below it fails high: {pruned}"),
        }
    }
}

#[test]
fn dot_is_the_same_tree() {
    let (text, dot) = (tree("tree --depth 4"), tree("tree --depth 4 --dot"));
    let nodes: Vec<&str> = dot.lines().filter_map(|line| Some(line.trim().split_once(" [label=")?.0)).collect();
    let edges: Vec<(&str, &str)> =
        dot.lines().filter_map(|line| line.trim().split_once(" [")?.0.split_once(" -> ")).collect();
    let cut: usize = text.lines().filter_map(|line| Some(line.split_once("cut: ")?.1.split(' ').count())).sum();
    let names: HashSet<&str> = nodes.iter().copied().collect();
    assert_eq!([nodes.len(), names.len(), edges.len() + 1], [drawn_nodes(&text) + cut; 3]);
    assert!(edges.iter().all(|(from, to)| names.contains(from) && names.contains(to)));
    assert_eq!(dot.matches("penwidth").count(), 5 + 4);
}

#[test]
fn ends_of_the_game_are_named() {
    assert!(tree("tree --fen B:WK8:BK4").contains("Best line: 4x11, value win in 1\n"));
    assert!(tree("tree --fen W:W5:BK1").contains("Best line: none"));
    assert!(tree("tree --fen B:WK14,29:B10 --regicide").contains("value win in 1\n"));
}

#[test]
fn a_huge_tree_is_refused_with_a_depth_that_fits() {
    let run = crownhead(&["tree", "--depth", "40", "--search", "minimax"], "");
    assert_eq!(run.stdout, "");
    assert!(run.failure(1).contains("--depth 5 fits"));
    crownhead(&["tree", "--depth", "0"], "").failure(2);
    assert!(crownhead(&["tree", "--fen", "B:W33:B1"], "").failure(2).contains("33"));
}
