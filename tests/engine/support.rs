//! Short ways to set up games and searches.

use clap::ValueEnum;
use crownhead::engine::{Analysis, Control, Engine, Goal, Limits, Options};
use crownhead::notation::MoveText;
use crownhead::rules::{Color, Game, Piece, Position, Rank, Rules, Square};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub const START: &str = "B:W21-32:B1-12";
pub const NO_DATABASES: (&str, &str) = ("EndgamePieces", "0");

pub fn game(fen: &str, moves: &str, rules: Rules) -> Game {
    let mut game = Game::new(fen.parse().unwrap(), rules);
    for text in moves.split_whitespace() {
        game.play(text.parse::<MoveText>().unwrap().resolve(&game).unwrap()).unwrap();
    }
    game
}

pub fn standard(fen: &str) -> Game {
    game(fen, "", Rules::STANDARD)
}

pub fn engine(changes: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::new();
    engine.configure(|options| [("Hash", "2")].iter().chain(changes).for_each(|&it| change(options, it))).unwrap();
    engine
}

fn change(options: &mut Options, (name, value): (&str, &str)) {
    match (name, value) {
        ("Hash", _) => options.hash = value.parse().unwrap(),
        ("Threads", _) => options.threads = value.parse().unwrap(),
        ("MultiPV", _) => options.multi_pv = value.parse().unwrap(),
        ("Contempt", _) => options.contempt = value.parse().unwrap(),
        ("EndgamePieces", _) => options.endgame_pieces = value.parse().unwrap(),
        ("EndgamePath", _) => options.endgame_path = Some(value.into()),
        ("Search", _) => options.search = ValueEnum::from_str(value, false).unwrap(),
        ("Eval", _) => options.eval = ValueEnum::from_str(value, false).unwrap(),
        _ => panic!("add {name} here"),
    }
}

pub fn depth(depth: u32) -> Limits {
    Limits { depth: Some(depth), ..Limits::default() }
}

pub fn nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

pub fn search(engine: &mut Engine, game: &Game, limits: &Limits) -> Analysis {
    engine.think(game, Goal::Play, limits, &Control::new(), |_| ())
}

pub fn think(engine: &mut Engine, game: &Game, goal: Goal, limits: &Limits) -> Analysis {
    engine.think(game, goal, limits, &Control::new(), |_| ())
}

pub fn best_text(game: &Game, report: &Analysis) -> String {
    game.position().route(report.best_move().unwrap()).to_string()
}

/// Plays `game` to its end; `sides` are Black and White.
pub fn play_out(game: &mut Game, sides: [&mut Engine; 2], limits: &Limits) -> Option<Color> {
    loop {
        if let Some(outcome) = game.outcome() {
            return outcome.winner;
        }
        let report = search(sides[game.position().turn() as usize], game, limits);
        game.play(report.best_move().unwrap()).unwrap();
    }
}

/// Extends `game` by king moves that repeat nothing and leave no capture, until it has `plies`
/// quiet plies and `is_wanted` likes its position.
pub fn wander(game: &mut Game, plies: usize, is_wanted: &mut dyn FnMut(&Position) -> bool) -> bool {
    let position = game.position();
    if game.quiet_plies() == plies {
        return is_wanted(&position);
    }
    for mv in game.legal_moves() {
        let next = position.after(mv);
        if position.is_reversible(mv) && !next.has_capture() && !game.positions().contains(&next) {
            game.play(mv).unwrap();
            if wander(game, plies, is_wanted) {
                return true;
            }
            game.undo();
        }
    }
    false
}

/// Random positions of so many pieces a side, with Black to move, in which neither side could capture.
pub fn quiet_positions(black: usize, white: usize) -> impl Iterator<Item = Position> {
    let mut random = fastrand::Rng::with_seed(5);
    let positions = std::iter::repeat_with(move || {
        let mut squares = Vec::from_iter(Square::all());
        random.shuffle(&mut squares);
        let colors = [vec![Color::Black; black], vec![Color::White; white]].concat();
        let pieces = squares.into_iter().zip(colors).map(|(square, color)| piece(square, color, random.bool()));
        Position::from_pieces(Color::Black, pieces).unwrap()
    });
    positions.filter(|position| position.has_move() && !position.has_capture() && !position.is_threatened())
}

fn piece(square: Square, color: Color, is_king: bool) -> (Square, Piece) {
    let rank = if is_king || color.crowning_row().contains(square) { Rank::King } else { Rank::Man };
    (square, Piece { color, rank })
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..ProptestConfig::default() }
}

pub fn any_rules() -> impl Strategy<Value = Rules> {
    any::<[bool; 3]>().prop_map(|[forced_capture, regicide, count_wins]| Rules { forced_capture, regicide, count_wins })
}

/// Any valid position of up to `max_pieces`, however unlikely.
pub fn any_position(max_pieces: usize) -> impl Strategy<Value = Position> {
    let squares = Just(Square::all().collect::<Vec<_>>()).prop_shuffle();
    (squares, prop::collection::vec(any::<bool>(), 1..=max_pieces), any::<bool>()).prop_map(
        |(squares, crowns, black)| {
            let pieces = squares.into_iter().zip(crowns).zip([Color::Black, Color::White].into_iter().cycle());
            let pieces = pieces.map(|((square, is_king), color)| piece(square, color, is_king));
            Position::from_pieces(if black { Color::Black } else { Color::White }, pieces).unwrap()
        },
    )
}
