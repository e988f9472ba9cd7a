//! The option table.

use std::fs;

use crownhead::engine::{Engine, Eval, OPTIONS, OptionError, Options};
use crownhead::rules::Game;

use super::support::*;

#[test]
fn setting_every_default_changes_nothing() {
    let (mut fresh, mut reset) = (Engine::new(), Engine::new());
    for option in OPTIONS {
        reset.set_option(&option.name.to_uppercase(), &fresh.option(option.name).unwrap().to_uppercase()).unwrap();
    }
    let [fresh, reset] = [&mut fresh, &mut reset].map(|engine| search(engine, &Game::default(), &depth(8)));
    assert_eq!((fresh.nodes, fresh.lines), (reset.nodes, reset.lines));
}

#[test]
fn a_refused_value_is_named_and_changes_nothing() {
    let mut engine = Engine::new();
    for (name, value) in
        [("Hash", "0"), ("Threads", "many"), ("Regicide", "2"), ("Eval", "tarot"), ("EvalFile", "nowhere.net")]
    {
        let before = engine.option(name);
        assert!(format!("{:#}", engine.set_option(name, value).unwrap_err()).contains(value), "{name}");
        assert_eq!(engine.option(name), before);
    }
    assert!(engine.set_option("Temper", "1").unwrap_err().to_string().contains("Temper"));
}

#[test]
fn typed_options_are_the_same_options_and_are_set_all_or_none() {
    let mut engine = Engine::new();
    engine.configure(|options| (options.eval, options.regicide) = (Eval::Material, true)).unwrap();
    assert_eq!((engine.option("eval").as_deref(), engine.rules().regicide), (Some("material"), true));
    engine.set_option("move-overhead", "7").unwrap();
    assert_eq!(engine.options().move_overhead.as_millis(), 7);

    let before = engine.options().clone();
    let mut refusal = |change: fn(&mut Options)| engine.configure(change).unwrap_err();
    let too_many = refusal(|options| (options.level, options.threads) = (3, 257));
    assert!(matches!(too_many, OptionError::BadValue { option: "Threads", .. }));
    assert!(matches!(
        refusal(|options| (options.hash, options.eval_file) = (1, Some("nowhere".into()))),
        OptionError::Network(_)
    ));
    assert_eq!(engine.options(), &before);
    assert!(matches!(engine.set_option("Temper", "1").unwrap_err().downcast(), Ok(OptionError::Unknown(_))));
}

#[test]
fn a_damaged_network_is_refused_with_its_cause() {
    let whole = include_bytes!("../../src/eval/network/built-in.net").to_vec();
    let changed = |index: usize| {
        let mut bytes = whole.clone();
        bytes[index] ^= 2;
        bytes
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my network.net");
    let load = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        Engine::new().set_option("EvalFile", path.to_str().unwrap()).map_err(|error| format!("{error:#}"))
    };
    assert_eq!(load(&whole), Ok(()));
    for (bytes, cause) in [
        (&whole[..999], "cut off"),
        (&changed(999), "altered"),
        (&changed(8), "version 3"),
        (b"hello", "not a Crownhead"),
    ] {
        assert!(load(bytes).is_err_and(|error| error.contains(cause) && error.contains("my network.net")), "{cause}");
    }
}
