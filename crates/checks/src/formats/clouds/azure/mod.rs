//! Microsoft Azure.

pub mod aks;
pub mod arm;
pub mod az;
pub mod clusters;
pub mod network;
pub mod traffic;
