//! A library for `LD_PRELOAD` that sets a program's clock ahead. Nothing can set back a file's
//! change time or birth time, so this is how a test makes files old. It needs only `rustc`, and
//! works on 64-bit Linux.

#![cfg(target_os = "linux")]
#![expect(unsafe_code, reason = "it stands in for a function of the C library")]

use std::ffi::{c_char, c_int, c_void};
use std::sync::LazyLock;

const CLOCK_REALTIME: c_int = 0;
/// Asks `dlsym` for the definition that this library hides.
const RTLD_NEXT: *mut c_void = std::ptr::without_provenance_mut(usize::MAX);
const SECONDS_A_DAY: i64 = 86_400;

#[repr(C)]
pub struct Time {
    seconds: i64,
    nanoseconds: i64,
}

type GetTime = unsafe extern "C" fn(c_int, *mut Time) -> c_int;

unsafe extern "C" {
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<GetTime>;
}

// SAFETY: the name ends with a zero, and the C library's function of that name has this type.
static REAL: LazyLock<GetTime> =
    LazyLock::new(|| unsafe { dlsym(RTLD_NEXT, c"clock_gettime".as_ptr()) }.unwrap());
static DAYS_AHEAD: LazyLock<i64> =
    LazyLock::new(|| std::env::var("DAYS_AHEAD").unwrap().parse().unwrap());

/// # Safety
/// `time` must be valid for writing, as for the C library's own function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clock_gettime(clock: c_int, time: *mut Time) -> c_int {
    // SAFETY: by the caller's promise.
    unsafe {
        let status = REAL(clock, time);
        if status == 0 && clock == CLOCK_REALTIME {
            (*time).seconds += *DAYS_AHEAD * SECONDS_A_DAY;
        }
        status
    }
}
