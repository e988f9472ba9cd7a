//! The built-in openings, made from the rules of the two ballots.

use std::collections::HashSet;

use crate::rules::{Bitboard, Color, Game, Position, Rules};

/// An opening is left out if a side can force a lead in material that lasts this many plies.
///
/// The test counts pieces only, so that the sets do not change with the engine. Ten plies give the same sets.
const HORIZON: u32 = 4;

/// Black's, White's and Black's first moves: one sequence for each position that they can reach.
pub fn three_move() -> Vec<Game> {
    let extend = |games: Vec<Game>| games.iter().flat_map(continuations).collect();
    playable(extend(extend(extend(vec![Game::default()]))))
}

/// Each side removes a man from its two front rows, and then moves another man of those rows.
pub fn eleven_man() -> Vec<Game> {
    let start = Position::START;
    let front = |color: Color| start.pieces(color) & !(!color).crowning_row();
    let removals = front(Color::Black).into_iter().flat_map(|black| {
        front(Color::White).into_iter().map(move |white| !(Bitboard::of(black) | Bitboard::of(white)))
    });
    let advances = |position: Position| {
        let moves = position.moves(Rules::STANDARD).into_iter();
        moves.filter(move |mv| front(position.turn()).contains(mv.from())).map(move |mv| position.after(mv))
    };
    let positions = removals
        .map(|kept| Position::from_mover(Color::Black, start.own() & kept, start.opponent() & kept, Bitboard::EMPTY))
        .flat_map(advances)
        .flat_map(advances);
    playable(positions.map(|position| Game::new(position, Rules::STANDARD)).collect())
}

fn continuations(game: &Game) -> impl Iterator<Item = Game> {
    game.legal_moves().into_iter().filter_map(|mv| {
        let mut longer = game.clone();
        longer.play(mv).ok().map(|()| longer)
    })
}

fn playable(mut games: Vec<Game>) -> Vec<Game> {
    let mut seen = HashSet::new();
    games.retain(|game| seen.insert(game.position()) && is_level(&game.position()));
    // The order of move generation is no part of the set.
    games.sort_by_cached_key(|game| game.position().to_string());
    games
}

fn is_level(position: &Position) -> bool {
    keeps_lead(position, 0, HORIZON) && !keeps_lead(position, 1, HORIZON)
}

/// Whether the mover can be at least `lead` pieces ahead after `plies`, and after any captures then pending.
fn keeps_lead(position: &Position, lead: i32, plies: u32) -> bool {
    if plies == 0 && !position.has_capture() {
        return position.own().count() as i32 - position.opponent().count() as i32 >= lead;
    }
    let moves = position.moves(Rules::STANDARD);
    moves.iter().any(|&mv| !keeps_lead(&position.after(mv), 1 - lead, plies.saturating_sub(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has(games: &[Game], fen: &str) -> bool {
        games.iter().any(|game| game.position() == fen.parse().unwrap())
    }

    #[test]
    fn three_moves_give_174_openings() {
        let games = three_move();
        assert_eq!(games.len(), 174);
        assert!(games.iter().all(|game| game.start() == Position::START && game.played().len() == 3));
        assert!(crate::book::openings::THREE_MOVE.iter().all(|it| has(&games, &it.game.position().to_string())));
        // 9-13 22-17 13x22 is an exchange, but 9-14 21-17 14x21 wins a man.
        assert!(has(&games, "W:W21,23-32:B1-8,10-12,22"));
        assert!(!has(&games, "W:W22-32:B1-8,10-12,21"));
    }

    #[test]
    fn eleven_men_give_2403_openings() {
        let games = eleven_man();
        assert_eq!(games.len(), 2403);
        assert!(games.iter().map(Game::position).all(|it| it.turn() == Color::Black && it.occupied().count() == 22));
        assert!(has(&games, "B:W19,21,22,23,25,26,27,29,30,31,32:B1,2,3,4,5,6,7,9,10,11,12"));
        // 14x21 takes a man for nothing.
        assert!(!has(&games, "B:W17,22-27,29-32:B1-8,10,11,14"));
    }
}
