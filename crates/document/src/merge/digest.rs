//! Digests: a part's content and comments without its layout. Equal digests mean that nothing
//! changed.

use std::fmt::Write as _;

use crate::tree::{Part, Tree};
use crate::{Node, NodeKind};

/// From here on, two whole numbers may be the same `f64`.
const INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

impl Tree<'_> {
    pub(super) fn digest(&self) -> String {
        self.digest_without(&|_| false)
    }

    /// The digest without some parts. A list or map that is then empty is left out too.
    pub(super) fn digest_without(&self, is_left_out: &dyn Fn(&Part<'_>) -> bool) -> String {
        match self.node {
            Some(node) if !self.close.is_empty() => {
                let parts = self.parts.iter().filter(|part| !is_left_out(part));
                let inside: String = parts.map(|part| part.digest_without(is_left_out)).collect();
                match node.kind() {
                    NodeKind::List | NodeKind::Map if inside.is_empty() => inside,
                    _ => format!("{}({inside})", node.name()),
                }
            }
            Some(node) if node.number().is_none_or(|number| number.abs() < INEXACT) => {
                node.value().to_string()
            }
            _ => self.head.to_owned(),
        }
    }
}

impl Part<'_> {
    pub(super) fn digest(&self) -> String {
        self.digest_without(&|_| false)
    }

    pub(super) fn digest_without(&self, is_left_out: &dyn Fn(&Part<'_>) -> bool) -> String {
        let mut digest = self.tree.digest_without(is_left_out);
        let comment_list = self.above.iter().chain(&self.after).map(|comment| comment.text);
        let within = [self.key.split_once('/').map_or("", |(_, rest)| rest), self.before_comma];
        for comment in comment_list.chain(within).map(str::trim).filter(|text| !text.is_empty()) {
            let _ = write!(digest, "{comment:?}");
        }
        if digest.is_empty() {
            return digest;
        }
        format!("{:?}:{digest},", self.tree.node.map(Node::key).unwrap_or_default())
    }
}
