//! The panels for several figures.

mod bar;
mod details;
mod distances;
mod list;

pub use bar::{bar, keys};
pub use details::details;
pub use distances::DistancePlot;
pub use list::{FileList, click_on_figure};
