//! Searches a position, printing its progress, until you press Enter.
//!
//! ```sh
//! cargo run --release --example think -- 11-15 23-19
//! ```

use std::{env, io, thread};

use crownhead::engine::{Analysis, Control, Engine, Goal, Limits};
use crownhead::notation::pdn::parse_game;
use crownhead::rules::Rules;

fn main() -> anyhow::Result<()> {
    let game = parse_game(&Vec::from_iter(env::args().skip(1)).join(" "), Rules::STANDARD)?;
    let control = Control::new();
    let stopper = control.clone();
    thread::spawn(move || {
        io::stdin().lines().next();
        stopper.stop();
    });

    let show = |so_far: &Analysis| {
        let best = &so_far.lines[0];
        println!("depth {}: {} scores {}", so_far.depth, game.position().route(best.moves[0]), best.score);
    };
    match Engine::new().think(&game, Goal::Analyse, &Limits::default(), &control, show).best_move() {
        Some(best) => println!("play {}", game.position().route(best)),
        None => println!("the game is over"),
    }
    Ok(())
}
