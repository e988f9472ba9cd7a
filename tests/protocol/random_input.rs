//! Seeded random input: whatever comes, the engine answers in its own forms and ends cleanly.

use crownhead::notation::MoveText;
use crownhead::rules::Game;
use fastrand::Rng;

use super::client::{Client, after, is_progress, pipe_bytes};
use super::hub;

const UCI_LINES: &[&str] = &[
    "uci",
    "uginewgame",
    "isready",
    "stop",
    "ponderhit",
    "d",
    "eval",
    "moves 9",
    "query result",
    "position startpos moves 11-15 22-18 15x22 25x18",
    "position fen W:WK1,K2,18:BK30,K31,3 moves 1-6",
    "position fen B:W14,15,22,23:BK10 moves 10x10",
    "position fen B:WK21-32:BK1-12",
    "setoption name MultiPV value 3",
    "setoption name Threads value 2",
    "setoption name Ponder value true",
    "setoption name Level value 2",
    "setoption name Search value minimax",
    "setoption name Search value full",
    "setoption name Eval value advance",
    "setoption name ForcedCapture value false",
    "setoption name Regicide value true",
    "setoption name CountWins value true",
    "go depth 3 nodes 200",
    "go infinite",
    "go ponder btime 9 wtime 9 binc 1 winc 1 movestogo 2",
    "go movetime 1 searchmoves 9-13 11-15",
];

const HUB_LINES: &[&str] = &[
    "hub",
    "init",
    "ping",
    "stop",
    "ponder-hit",
    "new-game",
    hub::START,
    "pos pos=WBeeeeeeeeebeeeeeeebeWeeeeebeeeew moves=\"1x26x6x14x22 32-27\"",
    "set-param name=multi-pv value=3",
    "set-param name=regicide value=true",
    "level depth=3",
    "level moves=2 time=0.01 inc=0.001",
    "level infinite",
    "go think",
    "go ponder",
    "go analyze",
];

const ODD_WORDS: &[&str] = &[
    "0",
    "-1",
    "1e999",
    "99999999999999999999",
    "moves",
    "fen",
    "value",
    "=",
    "\"",
    "é",
    "\0",
    "\t",
    "\u{2028}",
    "1x1",
    "",
];

/// One of `lines`, now and then with a word or a byte changed. The first word stays, so that answers can be counted.
fn mutated(rng: &mut Rng, lines: &[&str]) -> Vec<u8> {
    let mut words: Vec<&str> = rng.choice(lines).unwrap().split_inclusive([' ', '=']).collect();
    let first = words[0].len();
    let odd = format!("{} ", rng.choice(ODD_WORDS).unwrap());
    if words.len() > 1 && rng.u8(..4) == 0 {
        let index = rng.usize(1..words.len());
        words[index] = &odd;
    }
    let mut bytes = words.concat().into_bytes();
    if bytes.len() > first && rng.u8(..8) == 0 {
        let index = rng.usize(first..bytes.len());
        bytes[index] = rng.u8(b' '..);
    }
    bytes
}

/// Sends random commands in bursts, and checks that each request among `pairs` gets one answer.
fn converse(seed: u64, opening: &str, lines: &[&str], pairs: [(&str, &str); 2]) {
    let mut rng = Rng::with_seed(seed);
    let commands: Vec<Vec<u8>> = (0..60).map(|_| mutated(&mut rng, lines)).collect();
    let mut client = Client::start(&[]);
    client.send(opening);
    for command in &commands {
        client.write(&[command, &b"\n"[..]].concat());
        if rng.u8(..8) == 0 {
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
    }
    client.send(if rng.bool() { "stop" } else { "quit" });
    let output = client.finish();
    for (request, answer) in pairs {
        let requests = commands.iter().filter(|command| command.starts_with(request.as_bytes())).count();
        assert_eq!(output.iter().filter(|line| line.starts_with(answer)).count(), requests, "seed {seed}: {request}");
    }
}

#[test]
fn every_go_and_isready_is_answered_once() {
    for seed in 0..60 {
        converse(seed, "setoption name Hash value 1", UCI_LINES, [("go", "bestmove"), ("isready", "readyok")]);
    }
}

#[test]
fn every_hub_go_and_ping_is_answered_once() {
    for seed in 0..30 {
        converse(seed, "hub / set-param name=hash value=1", HUB_LINES, [("go", "done"), ("ping", "pong")]);
    }
}

#[test]
fn arbitrary_bytes_get_only_errors() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let mut input = Vec::new();
        for _ in 0..200 {
            input.extend(
                rng.choice(["?", "position ", "position fen ", "setoption name ", "query ", "moves x"])
                    .unwrap()
                    .bytes(),
            );
            let top = if rng.bool() { 127 } else { 255 };
            input.extend((0..rng.usize(1..80)).map(|_| rng.u8(..=top)).filter(|byte| !b"\r\n".contains(byte)));
            input.push(b'\n');
        }
        let lines = pipe_bytes(&input);
        assert_eq!(lines.len(), 200, "seed {seed}");
        assert!(lines.iter().all(|line| line.starts_with("info string error: ") && !line.contains(char::is_control)));
    }
}

#[test]
fn every_line_of_play_is_legal_throughout_random_games() {
    let mut client = Client::start(&[]);
    let mut rng = Rng::with_seed(1);
    for _ in 0..5 {
        let (mut game, mut moves) = (Game::default(), String::new());
        while game.outcome().is_none() {
            client.send(&format!("position startpos moves{moves} / go nodes 300"));
            for line in client
                .until("bestmove")
                .into_iter()
                .filter(|line| !line.contains("proven draw") && !line.contains("too late"))
            {
                let mut continued = game.clone();
                for text in after(&line, if is_progress(&line) { " pv" } else { "bestmove" }).split(' ') {
                    let mv = text.parse::<MoveText>().and_then(|text| text.resolve(&continued));
                    continued.play(mv.unwrap_or_else(|error| panic!("{error} in {line} after{moves}"))).unwrap();
                }
            }
            let mv = rng.choice(game.legal_moves()).unwrap();
            moves += &format!(" {}", game.position().route(mv));
            game.play(mv).unwrap();
        }
    }
}
