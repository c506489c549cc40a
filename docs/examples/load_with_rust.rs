//! Loads the installed library with dlopen, and keeps the readings above a limit. It needs no crate.
use std::ffi::{c_void, CStr};
use std::mem::{size_of, transmute, zeroed};
use std::os::raw::{c_char, c_int};
use std::ptr::null;

const RTLD_NOW: c_int = 2;
const SIMDC_F64: u32 = 0x2A;
const SIMDC_GT: u32 = 0x43;

#[repr(C)]
struct Mask {
    data: *const c_void,
    r#type: u32,
    test: u32,
    bit_offset: usize,
    stride: isize,
    operand: *const c_void,
    operand_count: usize,
    also: *const Mask,
    otherwise: *const Mask,
    reserved: usize,
}

type Compact = unsafe extern "C" fn(
    ctx: *const c_void,
    dst: *mut c_void,
    capacity: usize,
    src: *const c_void,
    n: usize,
    size: usize,
    mask: *const Mask,
) -> i64;

extern "C" {
    fn dlopen(file: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn dlerror() -> *const c_char;
}

fn load_compact() -> Result<Compact, String> {
    // SAFETY: the names end in a zero byte, and `Compact` is the function's type in the header.
    unsafe {
        let library = dlopen(b"libsimdcompact.so.1\0".as_ptr().cast(), RTLD_NOW);
        let function: Option<Compact> = match library.is_null() {
            true => None,
            false => transmute(dlsym(library, b"simdc_compact\0".as_ptr().cast())),
        };
        function.ok_or_else(|| CStr::from_ptr(dlerror()).to_string_lossy().into_owned())
    }
}

fn keep_above(compact: Compact, values: &[f64], limit: &f64) -> Result<Vec<f64>, String> {
    let (src, n) = (values.as_ptr().cast(), values.len());
    let mut kept: Vec<f64> = Vec::with_capacity(n);
    // SAFETY: zero is valid in every field, and the call writes the elements that it counts.
    unsafe {
        let above = Mask {
            data: src,
            r#type: SIMDC_F64,
            test: SIMDC_GT,
            operand: (limit as *const f64).cast(),
            ..zeroed()
        };
        let dst = kept.as_mut_ptr().cast();
        match compact(null(), dst, n, src, n, size_of::<f64>(), &above) {
            error if error < 0 => return Err(format!("simdc_compact returned {error}")),
            count => kept.set_len(count as usize),
        }
    }
    Ok(kept)
}

fn main() -> Result<(), String> {
    let kept = keep_above(load_compact()?, &[0.5, 7.25, -3.0, 9.0, 2.0, 4.5], &2.0)?;
    let fields: Vec<String> = kept.iter().map(f64::to_string).collect();
    println!("{}", fields.join(" "));
    Ok(())
}
