//! Controls that know nothing of the game.

mod combobox;
mod dialog;
mod icon;
mod menu;
mod splitter;
mod virtual_list;

pub use combobox::{Choice, Combobox};
pub use dialog::Dialog;
pub use icon::{Icon, IconButton};
pub use menu::Menu;
pub use splitter::{Edge, Splitter};
pub use virtual_list::VirtualList;
