//! An answer with its evidence: one sentence, then a tree that ends in rows.

use phasescope_core::world::{Citation, Origin};
use phasescope_core::{Realm, Truth, Verdict};
use serde::{Deserialize, Serialize};

use crate::Text;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// Of a phase, swap or trigger: visible if it is held, is active or would fire.
    pub verdict: Verdict,
    pub summary: Text,
    pub tree: Vec<Node>,
    /// What else could change the answer: another place, a relog, another rule set, a file.
    pub notes: Vec<Text>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub text: Text,
    /// Whether what it says holds; `None` for a plain fact.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub truth: Option<Truth>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Citation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Node>,
}

impl Explanation {
    /// Every row that the tree cites, once each, in its order.
    pub fn rows(&self) -> Vec<&Citation> {
        Node::rows_of(&self.tree)
    }
}

impl Node {
    /// Every row that `nodes` and their children cite, once each, in their order.
    pub fn rows_of(nodes: &[Self]) -> Vec<&Citation> {
        let mut rows = Vec::new();
        let mut open: Vec<&Node> = nodes.iter().rev().collect();
        while let Some(node) = open.pop() {
            for row in &node.rows {
                if !rows.contains(&row) {
                    rows.push(row);
                }
            }
            open.extend(node.children.iter().rev());
        }
        rows
    }

    pub fn fact(text: impl Into<Text>) -> Self {
        Self {
            text: text.into().capitalised(),
            ..Self::default()
        }
    }

    pub fn test(truth: impl Into<Truth>, text: impl Into<Text>) -> Self {
        Self {
            truth: Some(truth.into()),
            ..Self::fact(text)
        }
    }

    pub fn citing(mut self, realm: &Realm, origins: impl IntoIterator<Item = Origin>) -> Self {
        self.rows.extend(
            origins
                .into_iter()
                .map(|origin| realm.world().provenance.cite(origin)),
        );
        self
    }

    pub fn with(mut self, children: impl IntoIterator<Item = Node>) -> Self {
        self.children.extend(children);
        self
    }
}
