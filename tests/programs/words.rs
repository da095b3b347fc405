// Collections, a thread, a thread-local and a panic, all through Rust's standard library.
use std::{cell::Cell, collections::HashMap, panic, thread};

thread_local!(static STEP: Cell<usize> = Cell::new(1));

fn main() {
    let counter = thread::spawn(|| {
        let mut counts = HashMap::new();
        for i in (0..100_000).step_by(STEP.get()) {
            *counts.entry(format!("w{}", i % 7)).or_insert(0) += 1;
        }
        counts
    });
    let counts = counter.join().unwrap();
    let caught = panic::catch_unwind(|| counts["absent"]).is_err();
    println!("{} words, {} times w0, caught {caught}", counts.len(), counts["w0"]);
}
