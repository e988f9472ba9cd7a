//! The rules of English draughts: the board, legal moves, and how games end.

mod bitboard;
mod game;
mod house;
mod jumper;
mod movegen;
mod moves;
mod perft;
mod position;
mod route;
mod square;

pub use bitboard::Bitboard;
pub use game::{Ending, Game, Outcome, QUIET_PLY_LIMIT};
pub use house::Rules;
pub use moves::{MAX_MOVES, Move, MoveList};
pub use perft::{MAX_PERFT_DEPTH, divide};
pub use position::{Color, MAX_PIECES, Piece, Position, Rank};
pub use route::Route;
pub use square::{Direction, Square};
