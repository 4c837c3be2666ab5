//! Writing a suite, and testing it.

mod accidents;
mod case_files;
mod fuzz;
mod kattis;
mod mutation;
mod new_and_add;
mod recording;
mod verify;
