//! The panels for several figures.

mod bar;
mod details;
mod distances;
mod list;
mod table;

pub use bar::{bar, keys};
pub use details::details;
pub use distances::DistancePlot;
pub use list::{FileList, click_on_figure};
pub use table::ClipTable;
