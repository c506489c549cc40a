//! Calls through the bindings that bindgen wrote. Its own tests of the layouts come with them.
#![allow(dead_code, non_camel_case_types, non_snake_case, non_upper_case_globals)]
include!("bindings.rs");

#[test]
fn counts_the_bytes_that_are_set() {
    let flags = [1u8, 0, 7, 0, 1];
    unsafe {
        let mask = simdc_mask {
            data: flags.as_ptr().cast(),
            type_: SIMDC_U8,
            ..std::mem::zeroed()
        };
        assert_eq!(simdc_count(std::ptr::null(), 5, &mask), 3);
    }
}
