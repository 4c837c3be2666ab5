//! Suites that are packaged for students and for services.

mod handout;
mod services;
mod student;
