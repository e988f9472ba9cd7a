//! A conversation in UCI or UGI.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    crownhead_fuzz::talk(crownhead::Start::Detect, "setoption name Hash value 1\n", input);
});
