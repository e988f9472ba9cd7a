//! A conversation in Hub.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    crownhead_fuzz::talk(crownhead::Start::Hub, "set-param name=hash value=1\n", input);
});
