//! What is kept of a file of self-play games has all the games that were read, and no more.
#![no_main]

use crownhead::read_self_play_games as read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut games, mut kept) = (Vec::new(), Vec::new());
    let Ok(end) = read(bytes, |id, samples| games.push((id, samples.to_vec()))) else { return };
    assert_eq!(read(&bytes[..end as usize], |id, samples| kept.push((id, samples.to_vec()))).unwrap(), end);
    assert_eq!(kept, games);
});
