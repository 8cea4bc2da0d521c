//! A source on its way through preprocessors, each of which may give text or a binary tree.

use pannier_syntax::binary::is_binary_tree;

use super::Bytes;

pub struct Forms {
    /// The last text, to which places refer.
    pub text: Option<Bytes>,
    /// The last tree, if it came after that text.
    pub tree: Option<Bytes>,
}

impl Forms {
    /// The steps go from the last back, and none before that text is looked at.
    pub fn among(steps: impl IntoIterator<Item = Bytes>) -> Self {
        let mut tree = None;
        for step in steps {
            if !is_binary_tree(&step) {
                return Self { text: Some(step), tree };
            }
            tree = tree.or(Some(step));
        }
        Self { text: None, tree }
    }
}
