//! Quick games between two settings of the search, at a fixed number of nodes a move.

use anyhow::Result;
use fastrand::Rng;

use crate::endgame::Value;
use crate::lab::selfplay::player::{Player, table_megabytes};
use crate::lab::selfplay::playout::STALL_PLIES;
use crate::rules::{Color, Game};
use crate::search::{Bound, Limits, Searcher, Settings};

/// A side that the other scores this far behind has lost.
const RESIGNING_SCORE: i32 = 200;
const OPENING_NODES: u64 = 1000;

/// The first rival's wins less its losses, over one uneven opening with both colours.
pub fn play_pair(rivals: [Settings; 2], nodes: u64, random: &mut Rng) -> Result<i8> {
    let opening = Player::new(rivals[1], OPENING_NODES)?.opening(random)?;
    let [first, second] = rivals.map(|settings| Settings { database_pieces: 0, ..settings });
    let black_lead = |sides| {
        let winner = play_game(opening.clone(), sides, nodes)?;
        anyhow::Ok(winner.map_or(0, |color| if color == Color::Black { 1 } else { -1 }))
    };
    Ok(black_lead([first, second])? - black_lead([second, first])?)
}

/// The winner. To save time, the databases and lopsided scores decide games.
fn play_game(mut game: Game, sides: [Settings; 2], nodes: u64) -> Result<Option<Color>> {
    let mut searchers = [Searcher::new(table_megabytes(nodes))?, Searcher::new(table_megabytes(nodes))?];
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    while game.outcome().is_none() && game.quiet_plies() < STALL_PLIES {
        let (turn, moves) = (game.position().turn(), game.legal_moves());
        match sides[0].databases.probe(&game.position()) {
            Some(Value::Win) => return Ok(Some(turn)),
            Some(Value::Loss) => return Ok(Some(!turn)),
            Some(Value::Draw) => return Ok(None),
            None if moves.len() == 1 => game.play(moves[0])?,
            None => {
                let side = turn as usize;
                let best = &searchers[side].search(&game, sides[side], &limits).lines[0];
                if best.score.centi() >= RESIGNING_SCORE && best.bound != Bound::Upper {
                    return Ok(Some(turn));
                }
                game.play(best.moves[0])?;
            }
        }
    }
    Ok(game.outcome().and_then(|outcome| outcome.winner))
}
