//! The document through its front door: text in, an edit, text out.

mod editing;
mod properties;
mod reading;
