//! Making a move by choosing squares: a piece, then each landing square or only the last.

use anyhow::{Result, bail};

use crate::commands::play::contest::Contest;
use crate::commands::play::view::alternatives;
use crate::notation::MoveText;
use crate::rules::{Bitboard, Route, Square};

/// The squares chosen so far, which begin a legal route.
#[derive(Clone, Default, Debug)]
pub struct Selection {
    path: Vec<Square>,
}

impl Selection {
    pub fn of_path(squares: &[Square]) -> Self {
        Self { path: squares.to_vec() }
    }

    /// The longest legal beginning of a move that is being typed.
    pub fn of_typing(text: &str, contest: &Contest) -> Self {
        let numbers = text.split(|character: char| !character.is_ascii_digit()).filter(|number| !number.is_empty());
        let path = numbers.map_while(|number| Square::from_number(number.parse().ok()?)).collect();
        let mut selection = Self { path };
        while selection.routes(contest).is_empty() && selection.path.pop().is_some() {}
        selection
    }

    pub fn path(&self) -> &[Square] {
        &self.path
    }

    /// The legal routes that begin with the chosen squares; none until a piece is chosen.
    pub fn routes(&self, contest: &Contest) -> Vec<Route> {
        let is_open = !self.path.is_empty() && contest.awaits(contest.player());
        contest.game.routes().into_iter().filter(|route| is_open && route.squares().starts_with(&self.path)).collect()
    }

    /// The squares that it makes sense to choose next: pieces that can move, or else landing squares.
    pub fn options(&self, contest: &Contest) -> Bitboard {
        let routes = if self.path.is_empty() { contest.game.routes() } else { self.routes(contest) };
        routes.iter().filter_map(|route| route.squares().get(self.path.len()).copied()).collect()
    }

    /// Chooses `square`, and returns the move if that completes one. An error says why it cannot be chosen.
    pub fn choose(&mut self, square: Square, contest: &Contest) -> Result<Option<MoveText>> {
        let routes = self.routes(contest);
        let longer = Self { path: [&self.path[..], &[square]].concat() };
        let is_own = contest.game.position().own().contains(square);
        let ending_there: Vec<&Route> = routes.iter().filter(|route| route.to_move().to() == square).collect();
        if !routes.is_empty() && self.options(contest).contains(square) && !longer.options(contest).is_empty() {
            *self = longer;
            Ok(None)
        } else if routes.is_empty() || (is_own && (ending_there.is_empty() || self.path.len() == 1)) {
            *self = Self::default();
            contest.routes_from(square)?;
            *self = Self::of_path(&[square]);
            Ok(None)
        } else if ending_there.len() > 1 && !self.options(contest).contains(square) {
            bail!("that could be {}; choose each landing square in turn", alternatives(ending_there))
        } else {
            // An illegal move is passed on too, to be refused with its reason.
            longer.path.iter().map(Square::to_string).collect::<Vec<_>>().join("-").parse().map(Some)
        }
    }
}
