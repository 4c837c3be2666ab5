//! Suites that are packaged for students and for services.

mod services;
mod student;
