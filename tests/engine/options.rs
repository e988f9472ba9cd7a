//! The option table.

use std::fs;

use crownhead::engine::{Engine, Eval, OptionError, Options};

use crate::common::crownhead;

/// Each option's name and value, as Hub lists them after `commands`.
fn listed(commands: &str) -> Vec<(String, String)> {
    let output = crownhead(&["hub"], format!("{commands}\nhub\n")).success();
    let pairs = output
        .lines()
        .filter_map(|line| line.strip_prefix("param name=")?.split(" type=").next()?.split_once(" value="));
    pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

#[test]
fn setting_every_default_changes_nothing() {
    let defaults = listed("");
    let set = |(name, value): &(String, String)| format!("setoption name {name} value {value}\n").to_uppercase();
    let [fresh, reset] = [String::new(), defaults.iter().map(set).collect()].map(|commands| {
        let output = crownhead(&[], format!("{commands}go depth 8\n")).success();
        let words = Vec::from_iter(output.split_whitespace());
        let untimed = words.windows(2).filter(|pair| !["nps", "time"].contains(&pair[0]));
        Vec::from_iter(untimed.map(|pair| pair[1].to_owned()))
    });
    assert!(defaults.len() > 20 && fresh.contains(&"bestmove".to_owned()));
    assert_eq!(fresh, reset);
}

#[test]
fn a_refused_value_is_named_and_changes_nothing() {
    for (name, value) in
        [("Hash", "0"), ("Threads", "many"), ("Regicide", "2"), ("Eval", "tarot"), ("EvalFile", "nowhere.net")]
    {
        let command = format!("set-param name={name} value={value}");
        assert!(crownhead(&["hub"], &command).success().contains(value), "{name}");
        assert_eq!(listed(&command), listed(""));
    }
    assert!(crownhead(&[], "setoption name Temper value 1").success().contains("error: unknown option 'Temper'"));
}

#[test]
fn typed_options_are_the_same_options_and_are_set_all_or_none() {
    let mut engine = Engine::new();
    engine.configure(|options| (options.eval, options.regicide) = (Eval::Material, true)).unwrap();
    assert_eq!((engine.options().eval.to_string().as_str(), engine.rules().regicide), ("material", true));
    assert!(listed("set-param name=move-overhead value=7").contains(&("move-overhead".into(), "7".into())));

    let before = engine.options().clone();
    let mut refusal = |change: fn(&mut Options)| engine.configure(change).unwrap_err();
    let too_many = refusal(|options| (options.level, options.threads) = (3, 257));
    assert!(matches!(too_many, OptionError::BadValue { option: "Threads", .. }));
    assert!(matches!(
        refusal(|options| (options.hash, options.eval_file) = (1, Some("nowhere".into()))),
        OptionError::Network(_)
    ));
    assert_eq!(engine.options(), &before);
}

#[test]
fn a_damaged_network_is_refused_with_its_cause() {
    let whole = include_bytes!("../../src/eval/network/built-in.net").to_vec();
    let changed = |index: usize| {
        let mut bytes = whole.clone();
        bytes[index] ^= 1;
        bytes
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my network.net");
    let load = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        Engine::new()
            .configure(|options| options.eval_file = Some(path.clone()))
            .map_err(|error| format!("{:#}", anyhow::Error::from(error)))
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
