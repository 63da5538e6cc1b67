#![no_main]

use cleanup_policy::judge::Shell;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cleanup_fuzz::judge_everywhere(
    Shell::PowerShell,
    bytes
));
