//! Controls that know nothing of the game.

mod combobox;
mod dialog;
mod fold;
mod icon;
mod menu;
mod segmented;
mod select;
mod splitter;
mod virtual_list;

pub use combobox::{Choice, Combobox};
pub use dialog::Dialog;
pub use fold::{Fold, LongList};
pub use icon::{Icon, IconButton};
pub use menu::Menu;
pub use segmented::segmented;
pub use select::Select;
pub use splitter::{Edge, Splitter};
pub use virtual_list::VirtualList;
