//! Addresses, ranges, endpoints and names: how they are written, and their arithmetic.

mod cidr;
pub mod endpoint;
pub mod grammar;
mod interval;
mod ipwrap;
pub mod mention;
pub mod name;
pub mod routes;
pub mod space;

pub use cidr::{Cidr, Count, Family};
pub use interval::{Interval, IntervalIndex, IntervalSet, overlapping_pairs};
pub use ipwrap::{ipwrap, prefix_length};
pub use std::net::IpAddr;
