//! The levels below full strength. Nothing here depends on the exact scores of the network.

use std::collections::HashSet;
use std::time::Duration;

use crownhead::engine::{Analysis, Clock, Control, Engine, Goal, Limits};
use crownhead::rules::{Color, Game, Move, Rules};

fn engine(level: u32, seed: u64) -> Engine {
    let mut engine = Engine::new();
    engine
        .configure(|options| (options.hash, options.level, options.seed) = (1, level as usize, seed as usize))
        .unwrap();
    engine
}

fn search(engine: &mut Engine, game: &Game, limits: &Limits) -> Analysis {
    engine.think(game, Goal::Play, limits, &Control::new(), |_| ())
}

fn game(fen: &str) -> Game {
    Game::new(fen.parse().unwrap(), Rules::STANDARD)
}

type Player = Box<dyn FnMut(&Game) -> Move>;

/// Level 0 moves at random.
fn player(level: u32, seed: u64) -> Player {
    if level == 0 {
        let mut random = fastrand::Rng::with_seed(seed);
        return Box::new(move |game| random.choice(game.legal_moves()).unwrap());
    }
    let mut engine = engine(level, seed);
    Box::new(move |game| search(&mut engine, game, &Limits::default()).best_move().unwrap())
}

/// The wins and losses of `level`, with colours alternating.
fn contest(level: u32, rival: u32, games: u64) -> (u64, u64) {
    let (mut wins, mut losses) = (0, 0);
    for seed in 0..games {
        let side = if seed % 2 == 0 { Color::Black } else { Color::White };
        let mut players = [player(rival, seed + games), player(level, seed)];
        let mut game = Game::default();
        while game.outcome().is_none() {
            game.play(players[usize::from(game.position().turn() == side)](&game)).unwrap();
        }
        let winner = game.outcome().unwrap().winner;
        wins += u64::from(winner == Some(side));
        losses += u64::from(winner == Some(!side));
    }
    println!("level {level} against {rival}: +{wins} -{losses} ={}", games - wins - losses);
    (wins, losses)
}

#[test]
fn level_1_mostly_beats_a_random_mover_but_loses_some_games() {
    let (wins, losses) = contest(1, 0, 200);
    assert!(wins > 120 && losses >= 10);
}

#[test]
fn higher_levels_beat_lower_ones() {
    for (level, rival, games) in [(2, 1, 40), (3, 2, 40), (6, 3, 10)] {
        let (wins, losses) = contest(level, rival, games);
        assert!(wins > 2 * losses);
    }
}

#[test]
fn a_move_depends_on_neither_time_nor_threads_nor_earlier_searches() {
    let game = game("B:W19,21-23,25-27,29-32:B1-7,9-12");
    for level in 1..=9 {
        let first = search(&mut engine(level, 7), &game, &Limits::default());
        let mut used = engine(level, 7);
        used.configure(|options| options.threads = 2).unwrap();
        search(&mut used, &Game::default(), &Limits::default());
        for move_time in [Duration::ZERO, Duration::from_secs(3600)] {
            let again = search(&mut used, &game, &Limits { move_time: Some(move_time), ..Limits::default() });
            assert_eq!((&again.lines, again.nodes), (&first.lines, first.nodes), "level {level}");
        }
    }
}

#[test]
fn the_seed_varies_the_play() {
    let openings: HashSet<Move> = (0..40).map(|seed| player(3, seed)(&Game::default())).collect();
    assert!(openings.len() >= 5, "{openings:?}");
}

#[test]
fn a_blunder_is_rarer_than_a_sound_move_and_rarer_still_at_higher_levels() {
    // 10-15 gives a man away and 10-14 does not; 4-8 is the third move.
    let game = game("B:W19,24,29:B4,10");
    let blunders = |level| (0..200).filter(|&seed| player(level, seed)(&game).to().number() == 15).count();
    let counts = [1, 2, 3].map(blunders);
    assert!(200 / 3 > counts[0] && counts[0] > counts[1] && counts[1] > counts[2], "{counts:?}");
}

#[test]
fn no_level_puts_off_a_win_that_it_sees() {
    // 6-1 leaves White's man no move.
    let game = game("B:W5:BK6,K32");
    for level in 1..=9 {
        for seed in 0..10 {
            assert_eq!(game.position().route(player(level, seed)(&game)).to_string(), "6-1", "level {level}");
        }
    }
}

#[test]
fn a_level_keeps_to_smaller_limits() {
    let (mut engine, game) = (engine(9, 0), Game::default());
    let clock = Clock { remaining: Duration::from_millis(50), ..Clock::default() };
    assert!(search(&mut engine, &game, &Limits::default()).nodes > 3000);
    assert!(search(&mut engine, &game, &Limits { clock: Some(clock), ..Limits::default() }).nodes < 3000);
    assert!(search(&mut engine, &game, &Limits { nodes: Some(2000), ..Limits::default() }).nodes < 3000);
    assert_eq!(search(&mut engine, &game, &Limits { depth: Some(2), ..Limits::default() }).depth, 2);
    for mv in game.legal_moves() {
        let only = Limits { only_moves: vec![mv], depth: Some(2), ..Limits::default() };
        assert_eq!(search(&mut engine, &game, &only).best_move(), Some(mv));
    }
}

#[test]
fn the_protocol_plays_the_same_moves_as_the_library() {
    let game = Game::default();
    for seed in 0..5 {
        let input = format!("setoption name Level value 1\nsetoption name Seed value {seed}\ngo movetime 1000\n");
        let expected = format!("bestmove {}\n", game.position().route(player(1, seed)(&game)));
        assert!(crate::common::crownhead(&[], input).success().ends_with(&expected));
    }
}
