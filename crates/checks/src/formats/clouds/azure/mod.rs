//! Microsoft Azure.

pub mod aks;
pub mod az;
pub mod clusters;
pub mod network;
