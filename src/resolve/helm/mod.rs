//! Helm. Every tool that installs a chart says so with a `Release`.

mod release;
mod set;

pub use release::{API_VERSION, KIND, Release, chart_name};
