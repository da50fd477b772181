//! Tests of the public interface: a text and an edit go in, and a text comes out.

mod editing;
mod properties;
mod reading;
