//! A game that replays is written as one game, with the same moves and result. Writing it again changes nothing.
#![no_main]

use crownhead::notation::pdn::Reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for record in Reader::new(bytes).map_while(Result::ok) {
        let text = record.to_string();
        let Ok(game) = record.to_game() else { continue };
        let copies = Vec::from_iter(Reader::new(text.as_bytes()).map(Result::unwrap));
        match &copies[..] {
            [copy] => {
                assert_eq!((copy.to_game().ok(), copy.result()), (Some(game), record.result()), "{text}");
                assert_eq!(copy.to_string(), text);
            }
            // An asterisk alone is no game.
            [] => assert!(game == Default::default(), "{text}"),
            _ => panic!("one game became several: {text}"),
        }
    }
});
