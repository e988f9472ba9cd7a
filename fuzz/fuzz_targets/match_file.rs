//! The games of a match, added up in both forms of the report.
#![no_main]

use crownhead_fuzz::run_on_file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if run_on_file("match --by-opening --combine", bytes) {
        assert!(run_on_file("match --json --combine", bytes));
    }
});
