//! Keeps the CheckerBoard library in memory after its host unloads it.
//!
//! The standard library leaves a destructor on each of the host's threads that has searched. If its code were gone, the
//! host would crash as that thread ends.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
